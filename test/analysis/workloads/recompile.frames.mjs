import { colour, draw, drawingPipeline } from './drawing.mjs';
import { isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, finish, submit } from './webgpu.mjs';

const uniforms = device.createBuffer(colour);
let pipeline, bindGroup;
await loop(20, async (frame) => {
  if (frame === 0 || !isFixed) {
    pipeline = device.createRenderPipeline(drawingPipeline); // at fault
    bindGroup = device.createBindGroup(bindingsFor(pipeline, uniforms));
  }
  submit(draw(pipeline, [bindGroup]));
  await finish();
});
