import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, dispatches, finish, storage, submit, warmKernel } from './webgpu.mjs';

const { pipeline } = await warmKernel(addShader());
let scratch, bindGroup;
await loop(24, async (step) => {
  if (step === 0 || !isFixed) {
    scratch = device.createBuffer(storage(2 ** 15)); // at fault
    bindGroup = device.createBindGroup(bindingsFor(pipeline, scratch));
  }
  submit(dispatches(pipeline, bindGroup, 8, 32));
  await finish();
  if (!isFixed) scratch.destroy();
});
