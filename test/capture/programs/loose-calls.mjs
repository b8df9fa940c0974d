// Valid calls as libraries make them: descriptors that inherit or carry extras, and numbers that need converting.
import { INCREMENT, openDevice, shader } from './kit.mjs';

export default async function () {
  const { device, buffer, pipeline, bind, submit, read } = await openDevice();
  const counter = buffer('counter', 4);
  function twice(kernel, group, index) {
    submit((encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(kernel);
      pass.setBindGroup(index, group);
      pass.dispatchWorkgroups(1.9);
      pass.dispatchWorkgroups(1, undefined);
      pass.end();
    });
  }

  const entry = { binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } };
  entry.owner = entry;
  const groupLayout = device.createBindGroupLayout({ entries: [entry] });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [groupLayout] });
  const owned = {
    label: 'owned',
    layout,
    compute: { module: device.createShaderModule({ code: INCREMENT }) },
  };
  owned.owner = owned;
  twice(device.createComputePipeline(owned), bind(groupLayout, counter), 0.5);
  twice(await device.createComputePipelineAsync(owned), bind(groupLayout, counter), 0);

  const module = device.createShaderModule({
    code: '@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }',
  });
  const depthStencil = { format: 'depth16unorm', depthWriteEnabled: false };
  for (const primitive of [{}, { cullMode: 'back' }, { cullMode: 'back', frontFace: 'ccw' }]) {
    device.createRenderPipeline(
      Object.create({ layout: 'auto', vertex: { module }, depthStencil, primitive }),
    );
  }

  const halves = buffer('halves');
  device.queue.writeBuffer(halves, 0.5, new Uint32Array(100), 0.5, 64.5);
  const look = pipeline('look', shader(['read'], '_ = a[0];'));
  twice(look, bind(look.getBindGroupLayout(0.5), { buffer: halves, offset: 256.5 }), 0);

  const depth = device.createTexture({
    size: [4.5, 1],
    format: 'depth24plus-stencil8',
    usage: GPUTextureUsage.COPY_SRC,
  });
  submit((encoder) =>
    encoder.copyTextureToBuffer({ texture: depth, aspect: 'stencil-only' }, { buffer: buffer() }, [4.5]),
  );

  // By now a flush is due, which must not come between a buffer and its label.
  for (const endMs = performance.now() + 25; performance.now() < endMs;);
  buffer().label = 'labelled afterwards';
  return read(counter);
}
