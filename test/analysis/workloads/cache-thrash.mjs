import { createEngine } from 'queuescope';
import { addShader, ELEMENTS, isFixed, loop } from './set-up.mjs';

const engine = await createEngine();
const add = engine.kernel({ name: 'add', code: addShader() });
const tables = engine.threadLocalCache({ name: 'tables', capacity: isFixed ? 5 : 4 });

function makeTable(frequency) {
  const samples = Float32Array.from({ length: 20_000 }, (_, index) => Math.sin(index * frequency));
  return engine.buffer(samples.subarray(-ELEMENTS));
}

await loop(20, async () => {
  for (let frequency = 1; frequency <= 5; frequency++) {
    const table = tables.getOrAdd(`frequency ${frequency}`, () => makeTable(frequency)); // at fault
    engine.run(add, { bindings: [table], workgroups: 1 });
  }
  await engine.finish();
});
await engine.close();
