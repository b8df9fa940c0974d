// The same work in plain WebGPU at its best: bind groups made beforehand, one pass and one upload a submit.
import { BufferUsage, COMPUTE_STAGE } from '../../gpu/device/buffer-usage.ts';
import { openAdapter } from '../../gpu/device/open-adapter.ts';
import * as loop from './loop.ts';

const { shape, hasValue, isTimed, hasPassEach }: loop.LoopOptions = JSON.parse(process.argv[2]);
const { adapter } = await openAdapter('null');
const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });

const types = ['read-only-storage', 'storage', ...(hasValue ? ['uniform'] : [])] as GPUBufferBindingType[];
const layout = device.createBindGroupLayout({
  entries: types.map((type, binding) => ({
    binding,
    visibility: COMPUTE_STAGE,
    buffer: { type, hasDynamicOffset: type === 'uniform' },
  })),
});
const pipelines = loop.kernelCodes(hasValue).map((code) =>
  device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }) },
  }),
);
const buffers = Array.from({ length: loop.BUFFERS }, () =>
  device.createBuffer({ size: loop.BUFFER_BYTES, usage: BufferUsage.storage }),
);
const values = new Float32Array(64 * loop.KERNELS_PER_SUBMIT);
const uniforms = device.createBuffer({
  size: values.byteLength,
  usage: BufferUsage.uniform | BufferUsage.copyTarget,
});
const bindGroups = loop.stepsOf(shape).map(([input, output]) => {
  const resources = [{ buffer: buffers[input] }, { buffer: buffers[output] }, { buffer: uniforms, size: 16 }];
  return device.createBindGroup({
    layout,
    entries: types.map((_, binding) => ({ binding, resource: resources[binding] })),
  });
});
const querySet = device.createQuerySet({ type: 'timestamp', count: 2 * loop.KERNELS_PER_SUBMIT });
const times = device.createBuffer({ size: 8 * querySet.count, usage: BufferUsage.queryResolve });

const timedPasses = Array.from({ length: loop.KERNELS_PER_SUBMIT }, (_, index) => ({
  timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 },
}));

function submitOne(first: number): void {
  const encoder = device.createCommandEncoder();
  const sharedPass = hasPassEach ? null : encoder.beginComputePass();
  for (let index = 0; index < loop.KERNELS_PER_SUBMIT; index++) {
    const pass = sharedPass ?? encoder.beginComputePass(isTimed ? timedPasses[index] : undefined);
    pass.setPipeline(pipelines[index & 1]);
    const bindGroup = bindGroups[index % bindGroups.length];
    values[64 * index] = first + index;
    if (hasValue) pass.setBindGroup(0, bindGroup, [256 * index]);
    else pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(1);
    if (hasPassEach) pass.end();
  }
  sharedPass?.end();
  if (isTimed) encoder.resolveQuerySet(querySet, 0, querySet.count, times, 0);
  if (hasValue) device.queue.writeBuffer(uniforms, 0, values);
  device.queue.submit([encoder.finish()]);
}

await loop.printTimePerKernel(async () => {
  for (let first = 0; first < loop.KERNELS_PER_ROUND; first += loop.KERNELS_PER_SUBMIT) submitOne(first);
  await device.queue.onSubmittedWorkDone();
});
device.destroy();
