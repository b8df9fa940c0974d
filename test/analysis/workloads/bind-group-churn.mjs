import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, encode, finish, submit, warmKernel } from './webgpu.mjs';

const { pipeline, bindGroup, buffer } = await warmKernel(addShader());
const bindings = bindingsFor(pipeline, buffer);
await loop(100, async () => {
  const encoder = encode(pipeline, (pass) => {
    for (let index = 0; index < 16; index++) {
      pass.setBindGroup(0, isFixed ? bindGroup : device.createBindGroup(bindings)); // at fault
      pass.dispatchWorkgroups(1);
    }
  });
  submit(encoder);
  await finish();
});
