import { addShader, isFixed } from './set-up.mjs';
import { bindingsFor, compile, device, dispatches, finish, storage, submit } from './webgpu.mjs';

const pipeline = compile(addShader());
for (let step = 0; step < 12; step++) {
  const buffer = device.createBuffer(storage(256)); // at fault
  submit(dispatches(pipeline, device.createBindGroup(bindingsFor(pipeline, buffer)), 3));
  await finish();
  if (isFixed) buffer.destroy();
}
