import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, encode, finish, storage, submit, warmKernel } from './webgpu.mjs';

const { pipeline } = await warmKernel(addShader());
let outputs, bindGroups;
await loop(60, async (step) => {
  if (step === 0 || !isFixed) {
    outputs = Array.from({ length: 10 }, (_, layer) => device.createBuffer(storage(16 + layer))); // at fault
    bindGroups = outputs.map((output) => device.createBindGroup(bindingsFor(pipeline, output)));
  }
  const encoder = encode(pipeline, (pass) => {
    for (const bindGroup of bindGroups) {
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(1);
    }
  });
  submit(encoder);
  await finish();
  if (!isFixed) for (const output of outputs) output.destroy();
});
