import { colour, draw, drawingPipeline } from './drawing.mjs';
import { isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, finish, submit } from './webgpu.mjs';

const pipeline = device.createRenderPipeline(drawingPipeline);
let buffers, bindGroups;
await loop(20, async (frame) => {
  if (frame === 0 || !isFixed) {
    buffers = Array.from({ length: 50 }, () => device.createBuffer(colour)); // at fault
    bindGroups = buffers.map((buffer) => device.createBindGroup(bindingsFor(pipeline, buffer)));
  }
  for (const buffer of buffers) device.queue.writeBuffer(buffer, 0, Float32Array.of(frame, 0, 0, 1));
  submit(draw(pipeline, bindGroups));
  await finish();
  if (!isFixed) for (const buffer of buffers) buffer.destroy();
});
