import { ELEMENTS } from './set-up.mjs';

export const device = await (await navigator.gpu.requestAdapter()).requestDevice();
export const finish = () => device.queue.onSubmittedWorkDone();

export const storage = (workgroups = 1) => ({
  size: workgroups * ELEMENTS * 4,
  usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
});

export const pipelineFor = (module) => ({ layout: 'auto', compute: { module } });
export const compile = (code) =>
  device.createComputePipeline(pipelineFor(device.createShaderModule({ code })));

export const bindingsFor = (pipeline, ...buffers) => ({
  layout: pipeline.getBindGroupLayout(0),
  entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
});

/** One compute pass, which `record` fills. */
export function encode(pipeline, record) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  record(pass);
  pass.end();
  return encoder;
}

export const dispatches = (pipeline, bindGroup, count = 1, workgroups = 1) =>
  encode(pipeline, (pass) => {
    pass.setBindGroup(0, bindGroup);
    for (let index = 0; index < count; index++) pass.dispatchWorkgroups(workgroups);
  });

export const submit = (encoder) => device.queue.submit([encoder.finish()]);

/** A kernel that is bound to a buffer of its own and has run once. */
export async function warmKernel(code, workgroups = 1) {
  const pipeline = compile(code);
  const buffer = device.createBuffer(storage(workgroups));
  const bindGroup = device.createBindGroup(bindingsFor(pipeline, buffer));
  submit(dispatches(pipeline, bindGroup));
  await finish();
  return { pipeline, buffer, bindGroup };
}
