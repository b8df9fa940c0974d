import { addShader, isFixed, loop } from './set-up.mjs';
import { device, encode, finish, warmKernel } from './webgpu.mjs';

/** Stands for a framework's cost of dispatching its operators, which is the same for any batch size. */
function planLaunch() {
  for (const endMs = performance.now() + 0.6; performance.now() < endMs;);
}

const ITEMS = 20;
const batch = isFixed ? ITEMS : 1;
const { pipeline, bindGroup } = await warmKernel(addShader({ rounds: 20 }), batch);
await loop(20, async () => {
  for (let done = 0; done < ITEMS; done += batch) {
    planLaunch();
    const encoder = encode(pipeline, (pass) => {
      pass.setBindGroup(0, bindGroup);
      for (let layer = 0; layer < 3; layer++) pass.dispatchWorkgroups(batch); // at fault
    });
    device.queue.submit([encoder.finish()]);
  }
  await finish();
});
