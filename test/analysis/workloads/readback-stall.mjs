import { addShader, isFixed, loop } from './set-up.mjs';
import { device, dispatches, submit, warmKernel } from './webgpu.mjs';

const PARTS = 6;
const { pipeline, bindGroup, buffer } = await warmKernel(addShader({ rounds: 100 }));
const results = device.createBuffer({
  size: PARTS * 4,
  usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
});
await loop(30, async () => {
  for (let part = 0; part < PARTS; part++) {
    const encoder = dispatches(pipeline, bindGroup, 3);
    encoder.copyBufferToBuffer(buffer, 0, results, part * 4, 4);
    submit(encoder);
    if (isFixed && part < PARTS - 1) continue;
    await results.mapAsync(GPUMapMode.READ); // at fault
    results.unmap();
  }
});
