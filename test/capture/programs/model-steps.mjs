// Steps a real model for one block each time that the benchmark asks, on an image so small that its kernels hide little.
import { connect } from 'node:net';
import { loadModel } from '../../support/models/load-model.mjs';

const WARM_UP_MS = 2000;
/** Long enough to include capture's reading of times and writing of its file, several times over. */
const BLOCK_MS = 150;

export default async function ({ name, isProfiled, port }) {
  // tfjs's kernels take a software adapter so long that their noise would drown what is measured.
  if (name === 'tfjs') navigator.gpu = (await import('webgpu')).create(['backend=null']);
  const { step } = await loadModel(name, { isProfiled, imageSide: 2 });
  async function stepUs(durationMs) {
    const startMs = performance.now();
    let steps = 0;
    for (; performance.now() < startMs + durationMs; steps++) await step();
    return ((performance.now() - startMs) * 1000) / steps;
  }
  await step();
  await stepUs(WARM_UP_MS);
  const socket = connect(port, '127.0.0.1');
  for await (const _ of socket) socket.write(String(await stepUs(BLOCK_MS)));
}
