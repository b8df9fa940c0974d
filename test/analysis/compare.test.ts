import { expect, test } from 'vitest';
import { analyze, compare } from '../../trace/analysis/index.ts';
import { repeat, sketch } from './sketch.ts';

/** Forty runs of each kernel, whose times spread by 10% around the one given. */
const run = (kernels: Record<string, number>, settings = {}, more: string[] = []) =>
  analyze(
    sketch(
      [
        ...Object.entries(kernels).flatMap(([name, us]) =>
          repeat(40, (index) => `kernel ${name} ?+${us * (0.95 + (index % 11) / 100)}`),
        ),
        ...more,
      ],
      settings,
    ),
  );
const statuses = (comparison) =>
  Object.fromEntries(comparison.kernels.map(({ name, status }) => [name, status]));
const verdictOf = (comparison, id: string) => comparison.figures.find((figure) => figure.id === id).verdict;

test('sorts kernels into added, gone, slower, faster and noise, real changes first', () => {
  const comparison = compare(
    run({ a: 1000, b: 100, c: 100, d: 100, e: 50 }),
    run({ a: 1040, b: 200, c: 70, d: 100, f: 10 }),
  );
  expect(Object.entries(statuses(comparison))).toEqual([
    ['b', 'slower'],
    ['e', 'gone'],
    ['c', 'faster'],
    ['f', 'added'],
    ['a', 'noise'],
    ['d', 'same'],
  ]);
});

test('a software adapter drifts more than a GPU', () => {
  const software = { adapter: { name: 'SwiftShader', backend: 'vulkan', software: true } };
  expect(statuses(compare(run({ a: 100 }), run({ a: 130 })))).toEqual({ a: 'slower' });
  expect(statuses(compare(run({ a: 100 }, software), run({ a: 130 }, software)))).toEqual({ a: 'noise' });
});

test('steps that lose time slices on a software adapter are noise, and steps that all slow down are not', () => {
  const stepping = (lengthUs: (step: number) => number) => {
    let atUs = 0;
    const lines = repeat(60, (step) => `kernel a ${(atUs += lengthUs(step))}+50`);
    return analyze(sketch(lines, { adapter: { name: 'SwiftShader', backend: 'vulkan', software: true } }));
  };
  const verdictAfter = (lengthUs) =>
    verdictOf(
      compare(
        stepping(() => 300),
        stepping(lengthUs),
      ),
      'step-time',
    );
  expect(verdictAfter((step) => (step % 5 < 2 ? 300 : 4000))).toBe('noise');
  expect(verdictAfter(() => 900)).toBe('worse');
});

test('a shift that is small beside the spread is noise', () => {
  const wide = (shiftUs: number) =>
    analyze(sketch(repeat(9, (index) => `kernel a ?+${shiftUs + index * 50}`)));
  expect(statuses(compare(wide(10), wide(80)))).toEqual({ a: 'noise' });
});

test('one outlier does not make the total worse', () => {
  const comparison = compare(
    run({ a: 100 }, {}, ['kernel a ?+100']),
    run({ a: 100 }, {}, ['kernel a ?+9000']),
  );
  expect(verdictOf(comparison, 'kernel-time')).toBe('noise');
});

test('compares barriers, hit rates and memory, and says what it cannot', () => {
  const before = run({}, { timing: 'kernel' }, ['kernel a barrier', 'miss k', 'miss j', 'take x bytes=10']);
  const after = run({}, { timing: 'off' }, ['kernel a', 'miss k', 'hit k', 'take x bytes=20']);
  const comparison = compare(before, after);
  expect(['barriers', 'hit-rate', 'memory', 'wall-time'].map((id) => verdictOf(comparison, id))).toEqual([
    'better',
    'better',
    'worse',
    'unknown',
  ]);
  expect(comparison.caches[0].hitRate).toEqual({ old: 0, new: 0.5, verdict: 'better' });
  expect(comparison.warnings).toEqual(['The runs have different timing modes: kernel and off.']);
});

test("a kernel's large runs getting slower is a change, though its median holds", () => {
  const withLargeRuns = (us: number) =>
    run(
      { a: 100 },
      {},
      repeat(10, () => `kernel a ?+${us}`),
    );
  expect(verdictOf(compare(withLargeRuns(1000), withLargeRuns(3000)), 'kernel-time')).toBe('worse');
});
