import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, encode, finish, storage, submit, warmKernel } from './webgpu.mjs';

const ITEMS = 40;
const itemsEach = isFixed ? ITEMS : 1;
const stages = [await warmKernel(addShader()), await warmKernel(addShader({ amount: 'value' }))];
const work = Array.from({ length: ITEMS / itemsEach }).flatMap(() => {
  const item = device.createBuffer(storage(itemsEach));
  return stages.map(({ pipeline }) => ({
    pipeline,
    bindGroup: device.createBindGroup(bindingsFor(pipeline, item)),
  }));
});
await loop(20, async () => {
  const encoder = encode(stages[0].pipeline, (pass) => {
    for (const { pipeline, bindGroup } of work) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(itemsEach); // at fault
    }
  });
  submit(encoder);
  await finish();
});
