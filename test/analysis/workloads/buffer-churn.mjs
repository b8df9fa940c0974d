import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, dispatches, finish, storage, submit, warmKernel } from './webgpu.mjs';

const { pipeline, ...warm } = await warmKernel(addShader(), 16);
let { bindGroup, buffer } = warm;
await loop(200, async () => {
  if (!isFixed) {
    buffer.destroy();
    buffer = device.createBuffer(storage(16)); // at fault
    bindGroup = device.createBindGroup(bindingsFor(pipeline, buffer));
  }
  submit(dispatches(pipeline, bindGroup, 3));
  await finish();
});
