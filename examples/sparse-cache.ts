// Sparse matmul: a bounded cache against an unbounded one
// Each shape needs scratch memory for its compressed left matrix. Six shapes take turns, so a cache of four
// evicts each one just before it is needed again, while an unbounded cache misses once a shape and keeps it all.
import assert from 'node:assert/strict';
import { createEngine, createOperators } from 'queuescope';

const ROW_COUNTS = [40, 64, 72, 96, 120, 128];
const DEPTH = 128;
const COLUMNS = 64;
const ROUNDS = 10;

// Small whole numbers keep every sum exact, in bf16 too. Nine in ten on the left are zero.
const leftAt = (row: number, k: number): number => ((7 * row + 3 * k) % 10 === 0 ? 1 + (k % 5) : 0);
const rightAt = (k: number, column: number): number => ((k + 2 * column) % 9) - 4;

function matrix(rows: number, columns: number, at: (row: number, column: number) => number): Float32Array {
  return Float32Array.from({ length: rows * columns }, (_, i) => at(Math.floor(i / columns), i % columns));
}

const expected = matrix(Math.max(...ROW_COUNTS), COLUMNS, (row, column) => {
  let sum = 0;
  for (let k = 0; k < DEPTH; k++) sum += leftAt(row, k) * rightAt(k, column);
  return sum;
});

const engine = await createEngine();
for (const [name, sparseCapacity] of [
  ['bounded', 4],
  ['unbounded', 'unbounded'],
] as const) {
  const ops = createOperators(engine, { name, sparseCapacity });
  const right = ops.tensor(matrix(DEPTH, COLUMNS, rightAt), [DEPTH, COLUMNS], {
    label: 'right',
    type: 'bf16',
  });
  const lefts = ROW_COUNTS.map((rows) => ops.tensor(matrix(rows, DEPTH, leftAt), [rows, DEPTH]));

  for (let round = 0; round < ROUNDS; round++) {
    const products = lefts.map((left) => ops.sparseMatmul(left, right));
    for (const values of await Promise.all(products.map((product) => ops.read(product)))) {
      assert.deepEqual(values, expected.subarray(0, values.length));
    }
    for (const product of products) product.dispose();
  }
  for (const input of [right, ...lefts]) input.dispose();
  ops.close();
  console.log(`${name}: ${ROUNDS * lefts.length} products are right.`);
}
await engine.close();
