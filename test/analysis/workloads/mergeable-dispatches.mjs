import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, encode, finish, storage, submit, warmKernel } from './webgpu.mjs';

const ITEMS = 16;
const { pipeline } = await warmKernel(addShader());
const itemsEach = isFixed ? ITEMS : 1;
const bindGroups = Array.from({ length: ITEMS / itemsEach }, () =>
  device.createBindGroup(bindingsFor(pipeline, device.createBuffer(storage(itemsEach)))),
);
await loop(100, async () => {
  const encoder = encode(pipeline, (pass) => {
    for (const bindGroup of bindGroups) {
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(itemsEach); // at fault
    }
  });
  submit(encoder);
  await finish();
});
