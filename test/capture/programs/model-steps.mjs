// Microseconds of wall time for one warm step of a real model, on an image so small that its kernels hide little.
import { loadModel } from '../../support/models/load-model.mjs';

const WARM_UP_STEPS = 60;
const BLOCKS = 7;
const STEPS_PER_BLOCK = 15;

export default async function ({ name, isProfiled }) {
  const { step } = await loadModel(name, { isProfiled, imageSide: 2 });
  for (let count = 0; count < WARM_UP_STEPS; count++) await step();
  // Blocks, because capture reads times and writes its file once for several steps.
  const blocksUs = [];
  while (blocksUs.length < BLOCKS) {
    const startMs = performance.now();
    for (let count = 0; count < STEPS_PER_BLOCK; count++) await step();
    blocksUs.push(((performance.now() - startMs) * 1000) / STEPS_PER_BLOCK);
  }
  return blocksUs.sort((a, b) => a - b)[BLOCKS >> 1];
}
