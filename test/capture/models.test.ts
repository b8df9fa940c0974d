import { expect, test } from 'vitest';
import { kernelsOf, rowsOf } from './support/rows.ts';
import { runBare, runCaptured } from './support/run-program.ts';

test.each([
  ['tfjs', 'node'],
  ['ort-jsep', 'node'],
  ['ort-native', 'node'],
  ['tfjs', 'page'],
  ['ort-jsep', 'worker'],
  ['ort-native', 'page'],
])('%s in %s gives the same scores, and every kernel is recorded with a time', async (name, host) => {
  const program = { path: 'test/capture/programs/model.mjs', host, argument: { name } };
  const [bare, { result, trace }] = await Promise.all([runBare(program), runCaptured(program)]);
  expect(result).toEqual(bare);
  expect(bare.scores[1].reduce((sum, score) => sum + score)).toBeCloseTo(1);
  expect(bare.dispatchWorkgroups).toBeGreaterThan(30);

  const kernels = kernelsOf(trace);
  expect(kernels).toHaveLength(bare.dispatchWorkgroups);
  expect(kernels.filter(({ durationUs }) => !(durationUs > 0))).toEqual([]);
  expect(kernels.map((kernel) => kernel.name).join()).toMatch(/Softmax/);
  expect([trace.errors, trace.lacks, trace.problems]).toEqual([[], [], []]);
  // Every shader was understood.
  expect(rowsOf(trace, 'programs').filter(({ localX }) => localX === 0)).toEqual([]);
});
