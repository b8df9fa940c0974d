// One compute pass that leans on every kind of state that splitting it must keep.
import { countCalls, openDevice } from './kit.mjs';

export default async function ({ repeats }) {
  const calls = countCalls();
  const { device, buffer, pipeline, bind, submit, read } = await openDevice({
    requiredFeatures: ['timestamp-query'],
  });
  const hasImmediates = navigator.gpu.wgslLanguageFeatures.has('immediate_address_space');
  const groupLayout = (...entries) =>
    device.createBindGroupLayout({
      entries: entries.map((entry) => ({ visibility: GPUShaderStage.COMPUTE, ...entry })),
    });
  const totalLayout = groupLayout({ binding: 0, buffer: { type: 'storage' } });
  const termLayout = groupLayout(
    { binding: 1, buffer: { hasDynamicOffset: true } },
    { binding: 0, buffer: { hasDynamicOffset: true } },
  );
  const mix = pipeline(
    'mix',
    `${hasImmediates ? 'var<immediate> extra: vec2u;' : 'const extra = vec2u();'}
     @group(0) @binding(0) var<storage, read_write> total: u32;
     @group(1) @binding(0) var<uniform> factor: u32;
     @group(1) @binding(1) var<uniform> term: u32;
     @compute @workgroup_size(1) fn main() { total = total * factor + term + extra.x * 3 + extra.y; }`,
    device.createPipelineLayout({
      bindGroupLayouts: [totalLayout, termLayout],
      immediateSize: hasImmediates ? 8 : 0,
    }),
  );

  const [total, terms, sizes] = [buffer('total', 4), buffer('terms'), buffer('sizes')];
  [3, 5, 7, 11].forEach((value, index) =>
    device.queue.writeBuffer(terms, index * 256, Uint32Array.of(value)),
  );
  device.queue.writeBuffer(sizes, 0, Uint32Array.of(1, 1, 1));
  const termGroup = bind(termLayout, { buffer: terms, size: 4 }, { buffer: terms, size: 4 });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const stamps = buffer('stamps', 16, GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC);

  submit((encoder) => {
    encoder.pushDebugGroup('frame');
    const pass = encoder.beginComputePass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
    });
    pass.setPipeline(mix);
    pass.setBindGroup(0, bind(totalLayout, total));
    const offsets = [0, 256];
    pass.setBindGroup(1, termGroup, offsets);
    offsets.fill(768);
    const immediates = Uint32Array.of(9, 1, 2);
    if (hasImmediates) pass.setImmediates(0, immediates, 1, 2);
    immediates.fill(100);
    pass.dispatchWorkgroups(1);
    pass.pushDebugGroup('layer');
    pass.dispatchWorkgroups(1, 1);
    pass.setBindGroup(1, termGroup, Uint32Array.of(0, 512, 768, 0), 1, 2);
    if (hasImmediates) pass.setImmediates(4, Uint32Array.of(13));
    pass.dispatchWorkgroupsIndirect(sizes, 0);
    pass.insertDebugMarker('halfway');
    pass.popDebugGroup();
    for (let index = 0; index < repeats; index++) pass.dispatchWorkgroups(1);
    pass.end();
    encoder.popDebugGroup();
    encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
  });

  const [begin, end] = await read(stamps, BigUint64Array);
  const seen = { total: await read(total), features: [...device.features].sort(), calls };
  device.destroy();
  return { seen, ownPassUs: Number(end - begin) / 1000 };
}
