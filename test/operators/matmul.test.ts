import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Data } from './reference.ts';
import { between, channelsUpTo, forEachTuning, fromPeer, random, randomData, sample } from './support.ts';

const transposes = { transposeLeft: fc.boolean(), transposeRight: fc.boolean() };
const matrix = (rows: number, columns: number, transposed: boolean) =>
  transposed ? [columns, rows] : [rows, columns];

/** Sixty-fourths up to one, which bf16 holds exactly. */
const coarse = () => Math.round(128 * random() - 64) / 64;

function product(left: Data, right: Data, transposeLeft = false, transposeRight = false) {
  return fromPeer((a, b) => tf.matMul(a, b, transposeLeft, transposeRight), left, right);
}

forEachTuning((rig) => {
  const fixed = [
    { rows: 1, depth: 1, columns: 1 },
    { rows: 1, depth: 700, columns: 37 },
    { rows: 1, depth: 2501, columns: 2 },
    { rows: 45, depth: 300, columns: 1 },
    { rows: 70, depth: 260, columns: 68 },
    // Enough workgroups for the largest tile of a GPU.
    { rows: 1500, depth: 5, columns: 1410 },
    { rows: 16_500, depth: 3, columns: 40 },
    { rows: 40, depth: 3, columns: 16_500 },
    { rows: 1501, depth: 18, columns: 1411, transposeLeft: true, transposeRight: true },
  ].map((sizes) => ({ transposeLeft: false, transposeRight: false, ...sizes }));
  const drawn = sample(
    { rows: between(1, 100), depth: channelsUpTo(70), columns: channelsUpTo(100), ...transposes },
    14,
  );

  test.each([...fixed, ...drawn])('matmul %j', async ({ rows, depth, columns, ...options }) => {
    const left = randomData(matrix(rows, depth, options.transposeLeft));
    const right = randomData(matrix(depth, columns, options.transposeRight));
    const result = rig.ops.matmul(rig.upload(left), rig.upload(right), options);
    await rig.check(result, product(left, right, options.transposeLeft, options.transposeRight));
  });

  test.each([
    [[2, 3, 5, 7], [2, 3, 7, 6], false],
    [[3, 33, 7], [7, 36], false],
    [[3, 7, 33], [7, 35], true],
    [[5, 7], [4, 7, 8], false],
  ])(
    'matmul of batches %j and %j, with bias and activation',
    async (leftShape, rightShape, transposeLeft) => {
      const [left, right, bias] = [leftShape, rightShape, rightShape.slice(-1)].map((shape) =>
        randomData(shape),
      );
      const options = { transposeLeft, bias: rig.upload(bias), activation: 'relu' } as const;
      const expected = fromPeer(
        (a, b, c) => tf.relu(tf.add(tf.matMul(a, b, transposeLeft), c)),
        left,
        right,
        bias,
      );
      await rig.check(rig.ops.matmul(rig.upload(left), rig.upload(right), options), expected);
    },
  );

  const types = ['f32', 'bf16'] as const;
  const sizes = sample({ rows: between(32, 90), depth: between(270, 600), columns: channelsUpTo(60) }, 16);
  const pairings = sizes.map(({ rows, depth, columns }, bits) => ({
    rows,
    depth,
    columns: columns + 32,
    leftType: types[bits & 1],
    rightType: types[(bits >> 1) & 1],
    transposeLeft: (bits & 4) > 0,
    transposeRight: (bits & 8) > 0,
  }));
  const dense = pairings.filter((_, bits) => bits % 5 === 0).map((sizes) => ({ ...sizes, rows: 7 }));
  const wide = { ...pairings[0], columns: 523 };

  test.each([...pairings, ...dense, wide])(
    'sparse matmul %j',
    async ({ rows, depth, columns, leftType, rightType, ...options }) => {
      const left = randomData(matrix(rows, depth, options.transposeLeft), () =>
        random() < 0.9 ? 0 : coarse(),
      );
      const right = randomData(matrix(depth, columns, options.transposeRight), coarse);
      const result = rig.ops.sparseMatmul(
        rig.ops.tensor(left.values, left.shape, { type: leftType }),
        rig.ops.tensor(right.values, right.shape, { type: rightType }),
        options,
      );
      await rig.check(result, product(left, right, options.transposeLeft, options.transposeRight));
    },
  );

  test('sparse matmul reuses its scratch for full, empty and sparse matrices alike', async () => {
    const right = randomData([300, 40]);
    const pending = [0, 1, 0.5].map((zeros) => {
      const left = randomData([45, 300], () => (random() < zeros ? 0 : random()));
      return [rig.ops.sparseMatmul(rig.upload(left), rig.upload(right)), product(left, right)] as const;
    });
    for (const [result, expected] of pending) await rig.check(result, expected);
  });

  test('an infinity reaches only its own row and column', async () => {
    const [left, right] = [randomData([35, 19]), randomData([19, 33])];
    left.values[19 * 34 + 18] = right.values[33 * 18] = Infinity;
    const result = await rig.ops.read(rig.ops.matmul(rig.upload(left), rig.upload(right)));
    expect([...result].map(Number.isFinite)).toEqual([...product(left, right).values].map(Number.isFinite));
  });
});
