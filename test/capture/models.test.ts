import { expect, test } from 'vitest';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { reflectShader } from '../../gpu/wgsl/reflect.ts';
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
  for (const { code, localX } of rowsOf(trace, 'programs')) {
    expect(localX).toBeGreaterThan(0);
    const byParser = new WgslReflect(code).entry.compute[0].resources.map(
      (used) => `${used.binding} ${used.access || 'read'}`,
    );
    const byScan = reflectShader(code).entryPoints[0].bindings.map(
      (used) => `${used.binding} ${used.access}`,
    );
    expect(byScan.sort()).toEqual(byParser.sort());
  }
});
