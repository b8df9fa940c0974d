// Runs generated steps on textures and buffers. A dispatch that binds nothing follows each, to be found in a driver's log.
import { openDevice, shader } from './kit.mjs';

export default async function ({ steps }) {
  const { device, buffer, pipeline, bind, submit, dispatch } = await openDevice();
  const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
  const format = 'rgba8unorm';
  const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT;
  const textures = [0, 1].map(() =>
    device.createTexture({ size: [2, 2, 2], mipLevelCount: 2, format, usage }),
  );
  const buffers = [buffer('first'), buffer('second')];

  const main = (declaration, body) => `${declaration} @compute @workgroup_size(1) fn main() { ${body} }`;
  const IMAGE = '@group(0) @binding(0) var image:';
  const marker = pipeline('marker', main('', ''));
  const sample = pipeline('sample', main(`${IMAGE} texture_2d_array<f32>;`, '_ = image;'));
  const store = pipeline('store', main(`${IMAGE} texture_storage_2d<${format}, write>;`, '_ = image;'));
  const read = pipeline('read', shader(['read'], '_ = a[0];'));
  const module = device.createShaderModule({
    code: `@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
      @fragment fn shade() -> @location(0) vec4f { return vec4f(); }`,
  });
  const drawer = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const undrawn = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: { viewDimension: '2d-array' } },
      { binding: 1, visibility: GPUShaderStage.FRAGMENT, buffer: {} },
    ],
  });

  function encodeStep(encoder, { kind, target, level, layer, isWhole }) {
    const [texture, other, data] = [textures[target], textures[1 - target], buffers[layer]];
    const part = { baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: layer, arrayLayerCount: 1 };
    const sampled = (from) => (isWhole ? from : from.createView({ ...part, dimension: '2d-array' }));
    const view = texture.createView({ ...part, dimension: '2d' });
    const copied = (from) => ({ texture: from, mipLevel: level, origin: isWhole ? {} : [0, 0, layer] });
    const size = [1, 1, isWhole ? 2 : 1];
    const inPass = (pass, work) => (work(pass), pass.end());
    const render = (work) =>
      inPass(
        encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'load', storeOp: 'store' }] }),
        work,
      );
    ({
      sample: () => dispatch(encoder, sample, [sampled(texture)]),
      store: () => dispatch(encoder, store, [view]),
      read: () => dispatch(encoder, read, [data]),
      copy: () => encoder.copyTextureToTexture(copied(texture), copied(other), size),
      download: () =>
        encoder.copyTextureToBuffer(
          copied(texture),
          { buffer: data, bytesPerRow: 256, rowsPerImage: 1 },
          size,
        ),
      emptyCopy: () => encoder.copyBufferToBuffer(data, buffers[1 - layer], 0),
      undrawn: () => render((pass) => pass.setBindGroup(0, bind(undrawn, sampled(other), data))),
      drawIndirect: () => render((pass) => (pass.setPipeline(drawer), pass.drawIndirect(data, 768))),
      indirect: () =>
        inPass(
          encoder.beginComputePass(),
          (pass) => (pass.setPipeline(marker), pass.dispatchWorkgroupsIndirect(data, 768)),
        ),
    })[kind]();
  }

  submit((encoder) => {
    for (const [index, step] of steps.entries()) {
      encodeStep(encoder, step);
      const pass = encoder.beginComputePass();
      pass.setPipeline(marker);
      pass.dispatchWorkgroups(index + 1, 2);
      pass.end();
    }
  });
  await device.queue.onSubmittedWorkDone();
}
