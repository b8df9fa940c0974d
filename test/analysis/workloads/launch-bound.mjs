import { addShader, isFixed, loop, workFor } from './set-up.mjs';
import { device, encode, finish, warmKernel } from './webgpu.mjs';

const ITEMS = 20;
const batch = isFixed ? ITEMS : 1;
const { pipeline, bindGroup } = await warmKernel(addShader({ rounds: 20 }), batch);
await loop(20, async () => {
  for (let done = 0; done < ITEMS; done += batch) {
    // A framework's cost of dispatching its operators is the same for any batch size.
    workFor(0.6);
    const encoder = encode(pipeline, (pass) => {
      pass.setBindGroup(0, bindGroup);
      for (let layer = 0; layer < 3; layer++) pass.dispatchWorkgroups(batch); // at fault
    });
    device.queue.submit([encoder.finish()]);
  }
  await finish();
});
