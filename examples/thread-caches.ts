// Thread-local against shared caches
// Worker threads look up a table for each size, first in a cache of their own and then in one that they share.
// The local cache builds every table once a thread, but its hits are free. The shared cache builds about one of each,
// but every lookup is a trip to the device thread. Compare the two in the Caches tab.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread, parentPort } from 'node:worker_threads';
import { type Cache, createEngine, type Engine, type EngineBuffer, joinEngine } from 'queuescope';

const THREADS = 3;
const LOOKUPS = 600;
const SIZES = [1024, 2048, 4096, 8192, 16_384, 32_768];

type Strategy = 'thread-local' | 'shared';

interface Tally {
  builds: number;
  hitMs: number;
}

function openCache(engine: Engine, strategy: Strategy): Cache<EngineBuffer> {
  const options = { name: `${strategy} tables` };
  return strategy === 'shared' ? engine.sharedCache(options) : engine.threadLocalCache(options);
}

if (isMainThread) {
  const engine = await createEngine();
  for (const strategy of ['thread-local', 'shared'] as const) {
    // Held here, a shared cache outlives any one worker.
    const cache = openCache(engine, strategy);
    const tallies = await engine.span(strategy, () => {
      const workers = Array.from({ length: THREADS }, (_, index) =>
        engine.startWorker(import.meta.url, strategy, { name: `${strategy} ${index + 1}` }),
      );
      return Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0] as Tally));
    });
    cache.release();
    const builds = tallies.reduce((sum, tally) => sum + tally.builds, 0);
    const hitUs =
      (1000 * tallies.reduce((sum, tally) => sum + tally.hitMs, 0)) / (THREADS * LOOKUPS - builds);
    console.log(`${strategy}: ${builds} tables built, ${hitUs.toFixed(1)} µs a hit`);
  }
  await engine.close();
} else {
  const { engine, data: strategy } = await joinEngine<Strategy>();
  const tables = openCache(engine, strategy);
  const addLast = engine.kernel({
    name: 'addLast',
    code: `
      @group(0) @binding(0) var<storage> table: array<u32>;
      @group(0) @binding(1) var<storage, read_write> total: u32;
      @compute @workgroup_size(1) fn main() { total += table[arrayLength(&table) - 1]; }`,
  });
  const total = engine.buffer({ bytes: 4 }, { label: 'total' });
  const tally: Tally = { builds: 0, hitMs: 0 };
  let expected = 0;

  for (let lookup = 0; lookup < LOOKUPS; lookup++) {
    const size = SIZES[lookup % SIZES.length];
    const buildsBefore = tally.builds;
    const startMs = performance.now();
    const table = tables.getOrAdd(size, () => {
      tally.builds++;
      // The cache owns a buffer made here, and releases it with the entry.
      return engine.buffer(
        Uint32Array.from({ length: size }, (_, i) => Math.sqrt(i)),
        { label: `roots to ${size}` },
      );
    });
    if (tally.builds === buildsBefore) tally.hitMs += performance.now() - startMs;
    engine.run(addLast, { bindings: [table, total], workgroups: 1 });
    expected += Math.floor(Math.sqrt(size - 1));
  }

  assert.equal(new Uint32Array(await engine.read(total))[0], expected);
  engine.release(total);
  await engine.close();
  parentPort!.postMessage(tally);
}
