import { isFixed, loop } from './set-up.mjs';
import { device, finish } from './webgpu.mjs';

const ROWS = 100;
const ROW_BYTES = 256;
const [table, gathered] = [GPUBufferUsage.COPY_SRC, GPUBufferUsage.COPY_DST].map((usage) =>
  device.createBuffer({ size: ROWS * ROW_BYTES, usage }),
);
await loop(10, async () => {
  let encoder;
  for (let row = 0; row < ROWS; row++) {
    encoder ??= device.createCommandEncoder();
    encoder.copyBufferToBuffer(table, ((row * 7) % ROWS) * ROW_BYTES, gathered, row * ROW_BYTES, ROW_BYTES);
    if (isFixed && row < ROWS - 1) continue;
    device.queue.submit([encoder.finish()]); // at fault
    encoder = undefined;
  }
  await finish();
});
