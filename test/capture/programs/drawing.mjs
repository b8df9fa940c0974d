// A kernel makes vertices, a bundle draws them with a sampled texture, and the picture is read back.
import { openDevice, shader } from './kit.mjs';

export default async function () {
  const { device, buffer, pipeline, bind, submit, dispatch, read } = await openDevice({
    requiredFeatures: ['timestamp-query'],
  });
  const { TEXTURE_BINDING, COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
  const format = 'rgba8unorm';
  const paint = device.createTexture({
    label: 'paint',
    size: [4, 4],
    mipLevelCount: 3,
    format,
    usage: TEXTURE_BINDING | COPY_DST,
  });
  const picture = device.createTexture({
    label: 'picture',
    size: { width: 2 },
    format,
    usage: RENDER_ATTACHMENT | COPY_SRC,
  });
  const corners = buffer('corners', 24, GPUBufferUsage.VERTEX | GPUBufferUsage.STORAGE);
  const pixels = buffer('pixels', 8);
  device.queue.writeTexture({ texture: paint }, Uint8Array.of(1, 2, 3, 4), {}, [1]);

  const renderPipeline = (label, type, load) => {
    const module = device.createShaderModule({
      code: `@group(0) @binding(0) var paint: ${type};
        @vertex fn place(@location(0) corner: vec2u) -> @builtin(position) vec4f { return vec4f(vec2f(corner) - 1, 0, 1); }
        @fragment fn shade() -> @location(0) vec4f { return textureLoad(paint, ${load}); }`,
    });
    const buffers = [{ arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: 'uint32x2' }] }];
    return device.createRenderPipeline({
      label,
      layout: 'auto',
      vertex: { module, buffers },
      fragment: { module, targets: [{ format }] },
    });
  };
  const draw = (encoder, drawer, resource) => {
    encoder.setPipeline(drawer);
    encoder.setBindGroup(0, bind(drawer.getBindGroupLayout(0), resource));
    encoder.setVertexBuffer(0, corners);
    encoder.draw(3);
  };
  const onto = (view, loadOp) => ({ colorAttachments: [{ view, loadOp, storeOp: 'store' }] });

  const bundleEncoder = device.createRenderBundleEncoder({ colorFormats: [format] });
  draw(bundleEncoder, renderPipeline('triangle', 'texture_2d<f32>', 'vec2(0), 0'), paint.createView());
  const bundle = bundleEncoder.finish();
  const timestampWrites = {
    querySet: device.createQuerySet({ type: 'timestamp', count: 1 }),
    endOfPassWriteIndex: 0,
  };

  submit((encoder) => {
    dispatch(encoder, pipeline('make corners', shader(['read_write'], 'a[2] = 4; a[5] = 4;')), [corners]);
    const pass = encoder.beginRenderPass(onto(picture.createView(), 'clear'));
    pass.executeBundles([bundle, bundle]);
    pass.end();
    encoder
      .beginRenderPass({ label: 'overlay', timestampWrites, ...onto(picture.createView(), 'load') })
      .end();
    encoder.copyTextureToBuffer({ texture: picture }, { buffer: pixels }, [2, 1]);
  });
  const result = await read(pixels, Uint8Array);

  if (globalThis.OffscreenCanvas) {
    const context = new OffscreenCanvas(2, 2).getContext('webgpu');
    context.configure({ device, format });
    const source = new VideoFrame(new Uint8Array(16), {
      format: 'RGBA',
      codedWidth: 2,
      codedHeight: 2,
      timestamp: 0,
    });
    submit((encoder) => {
      const pass = encoder.beginRenderPass(onto(context.getCurrentTexture().createView(), 'clear'));
      draw(
        pass,
        renderPipeline('video', 'texture_external', 'vec2(0)'),
        device.importExternalTexture({ source }),
      );
      pass.end();
      encoder.beginRenderPass({ label: 'caption', ...onto(context.getCurrentTexture(), 'load') }).end();
    });
    await device.queue.onSubmittedWorkDone();
    source.close();
  }
  return result;
}
