import { colour, draw, drawingPipeline, SIDE, target } from './drawing.mjs';
import { isFixed, loop, workFor } from './set-up.mjs';
import { bindingsFor, device, submit } from './webgpu.mjs';

const pipeline = device.createRenderPipeline(drawingPipeline);
const scene = Array(100).fill(device.createBindGroup(bindingsFor(pipeline, device.createBuffer(colour))));
const bytesPerRow = SIDE * 4;
const pictures = Array.from({ length: 2 }, () =>
  device.createBuffer({ size: SIDE * bytesPerRow, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST }),
);
await loop(20, async (frame) => {
  const encoder = draw(pipeline, scene);
  encoder.copyTextureToBuffer({ texture: target }, { buffer: pictures[frame % 2], bytesPerRow }, [
    SIDE,
    SIDE,
  ]);
  submit(encoder);
  const picture = pictures[(isFixed ? frame + 1 : frame) % 2];
  await picture.mapAsync(GPUMapMode.READ); // at fault
  workFor(3);
  picture.unmap();
});
