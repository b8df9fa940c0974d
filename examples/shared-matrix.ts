// Threads sharing one matrix
// Four worker threads update one matrix and sum its rows, all at once and without a lock.
// Each has its own track, and the dependency arrows cross from thread to thread.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread } from 'node:worker_threads';
import { createEngine, type EngineBuffer, joinEngine, type Kernel } from 'queuescope';

const SIZE = 256;
const THREADS = 4;
const STEPS = 150;

/** Buffers and kernels are plain data, so they go to a worker as they are. */
interface Job {
  matrix: EngineBuffer;
  addToAll: Kernel;
  sumRows: Kernel;
  amount: number;
}

if (isMainThread) {
  const engine = await createEngine();
  const matrix = engine.buffer({ bytes: 4 * SIZE * SIZE }, { label: 'matrix' });
  const addToAll = engine.kernel({
    name: 'addToAll',
    code: `
      @group(0) @binding(0) var<storage, read_write> matrix: array<u32>;
      @group(0) @binding(1) var<uniform> amount: u32;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        matrix[id.x] += amount;
      }`,
  });
  const sumRows = engine.kernel({
    name: 'sumRows',
    code: `
      @group(0) @binding(0) var<storage> matrix: array<u32>;
      @group(0) @binding(1) var<storage, read_write> sums: array<u32>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        var sum = 0u;
        for (var column = 0u; column < ${SIZE}; column++) { sum += matrix[id.x * ${SIZE} + column]; }
        sums[id.x] = sum;
      }`,
  });

  const amounts = Array.from({ length: THREADS }, (_, index) => index + 1);
  const workers = amounts.map((amount) =>
    engine.startWorker(import.meta.url, { matrix, addToAll, sumRows, amount }),
  );
  await Promise.all(workers.map((worker) => once(worker, 'exit')));

  const total = STEPS * amounts.reduce((sum, amount) => sum + amount);
  assert.deepEqual(new Set(new Uint32Array(await engine.read(matrix))), new Set([total]));
  console.log(`${THREADS} threads made ${THREADS * STEPS} updates, and none was lost.`);
  await engine.close();
} else {
  const { engine, data } = await joinEngine<Job>();
  const { matrix, addToAll, sumRows, amount } = data;
  const sums = engine.buffer({ bytes: 4 * SIZE }, { label: `sums ${amount}` });
  for (let step = 1; step <= STEPS; step++) {
    engine.run(addToAll, { bindings: [matrix, Uint32Array.of(amount)], workgroups: (SIZE * SIZE) / 64 });
    engine.run(sumRows, { bindings: [matrix, sums], workgroups: SIZE / 64 });
    if (step % 5 !== 0) continue;
    // Other threads' updates come in any order, but no thread may see half of one, or miss its own.
    const seen = new Uint32Array(await engine.read(sums));
    assert.equal(new Set(seen).size, 1);
    assert.ok(seen[0] >= SIZE * step * amount);
  }
  engine.release(sums);
  await engine.close();
}
