// Microseconds of wall time for one warm step of a real model, on an image so small that its kernels hide little.
import { loadModel } from '../../support/models/load-model.mjs';

const BLOCKS = 40;
/** Long enough to include capture's reading of times and writing of its file. */
const BLOCK_MS = 50;

export default async function ({ name, isProfiled }) {
  // tfjs's kernels take a software adapter so long that their noise would drown what is measured.
  if (name === 'tfjs') navigator.gpu = (await import('webgpu')).create(['backend=null']);
  const { step } = await loadModel(name, { isProfiled, imageSide: 2 });
  const stepsUs = [];
  while (stepsUs.length < BLOCKS) {
    const startMs = performance.now();
    let steps = 0;
    for (; performance.now() < startMs + BLOCK_MS; steps++) await step();
    stepsUs.push(((performance.now() - startMs) * 1000) / steps);
  }
  // A software adapter competes with the host for cores, so the slower blocks say more about the scheduler.
  return stepsUs.sort((a, b) => a - b)[BLOCKS / 5];
}
