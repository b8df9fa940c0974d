import { colour, draw, drawingPipeline } from './drawing.mjs';
import { isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, finish, submit } from './webgpu.mjs';

const pipeline = device.createRenderPipeline(drawingPipeline);
const objects = Array.from({ length: 100 }, () => bindingsFor(pipeline, device.createBuffer(colour)));
let bindGroups;
await loop(20, async (frame) => {
  if (frame === 0 || !isFixed) bindGroups = objects.map((bindings) => device.createBindGroup(bindings)); // at fault
  submit(draw(pipeline, bindGroups));
  await finish();
});
