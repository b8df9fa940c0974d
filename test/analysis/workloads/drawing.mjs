import { device } from './webgpu.mjs';

const format = 'rgba8unorm';
export const SIDE = 64;

const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var<uniform> colour: vec4f;
    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
      return vec4f(f32(index & 1), f32(index >> 1), 0, 1);
    }
    @fragment fn fill() -> @location(0) vec4f { return colour; }`,
});

export const drawingPipeline = {
  layout: 'auto',
  vertex: { module },
  fragment: { module, targets: [{ format }] },
};
export const colour = { size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST };
export const target = device.createTexture({
  size: [SIDE, SIDE],
  format,
  usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
});
const view = target.createView();

/** One render pass, with a triangle for each bind group. */
export function draw(pipeline, bindGroups) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  for (const bindGroup of bindGroups) {
    pass.setBindGroup(0, bindGroup);
    pass.draw(3);
  }
  pass.end();
  return encoder;
}
