import { addShader, isFixed, loop } from './set-up.mjs';
import { device, dispatches, finish, warmKernel } from './webgpu.mjs';

const { pipeline, bindGroup } = await warmKernel(addShader());
const perSubmit = isFixed ? 16 : 1;
await loop(100, async () => {
  for (let done = 0; done < 16; done += perSubmit) {
    device.queue.submit([dispatches(pipeline, bindGroup, perSubmit).finish()]); // at fault
  }
  await finish();
});
