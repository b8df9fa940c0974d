// Three workers run the same operators on one matrix at once. The argument is the kind of cache.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread } from 'node:worker_threads';
import { createEngine, createOperators, joinEngine, type Operators, type Tensor } from 'queuescope';

const SHAPE = [80, 80];

function compute(ops: Operators, matrix: Tensor) {
  const result = ops.scope(() => {
    const image = ops.reshape(ops.sparseMatmul(matrix, matrix), [1, 20, 20, 16]);
    const dropped = ops.dropout(image, { seed: 3 });
    return ops.poolBackward(ops.pool(dropped), dropped);
  });
  return ops.read(result);
}

if (isMainThread) {
  const cache = process.argv[2];
  const engine = await createEngine();
  const ops = createOperators(engine, { cache });
  const values = Float32Array.from({ length: 6400 }, (_, at) => (at % 7 === 0 ? at % 11 : 0));
  const matrix = ops.tensor(values, SHAPE);
  const expected = await compute(ops, matrix);
  assert.ok(expected.some((value) => value > 0));
  const workers = [1, 2, 3].map(() =>
    engine.startWorker(new URL(import.meta.url), { cache, buffer: matrix.buffer, expected }),
  );
  assert.deepEqual(await Promise.all(workers.map((worker) => once(worker, 'exit'))), [[0], [0], [0]]);
  await engine.close();
} else {
  const { engine, data } = await joinEngine();
  const ops = createOperators(engine, { cache: data.cache });
  const matrix = ops.wrap(data.buffer, SHAPE);
  for (let round = 0; round < 5; round++) assert.deepEqual(await compute(ops, matrix), data.expected);
}
