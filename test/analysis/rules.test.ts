// The workloads prove that each rule fires on real Dawn. These are its edges, and the look-alikes on which it must stay quiet.
import { expect, test } from 'vitest';
import { analyze } from '../../trace/analysis/index.ts';
import { traceFrom } from '../support/traces.ts';
import { repeat, sketch, type SketchSettings, writeSketch } from './sketch.ts';

const findingsOf = (lines: string[], settings?: SketchSettings) => analyze(sketch(lines, settings)).findings;
const rulesOf = (lines: string[], settings?: SketchSettings) =>
  findingsOf(lines, settings).map(({ rule }) => rule);

/** A step each millisecond: a submit of one kernel, which takes 600 µs. */
const step = (index: number, name = 'k') => [
  `kernel ${name} ${index * 1000 + 20}+600 enqueued=${index * 1000 + 5}`,
  `flush submit ${index * 1000 + 10}+5`,
];
const readingStep = (index: number, target: number) => [
  `kernel k ${index * 1000 + 20}+600 enqueued=${index * 1000}`,
  `readback r${index} enqueued=${index * 1000}`,
  ...(target < 0
    ? []
    : [`wait map ${index * 1000 + 10}+${target === index ? 900 : 1} for=r${target} at=app.js:7`]),
];

test('a readback stalls only if nothing is queued behind it', () => {
  expect(findingsOf(repeat(10, (index) => readingStep(index, index)))).toMatchObject([
    { rule: 'readback-stall', costUs: 9 * 400, source: 'app.js:7' },
  ]);
  expect(rulesOf(repeat(10, (index) => readingStep(index, index - 1)))).toEqual([]);
});

test('memory leaks if it grows with the steps, not while a model loads', () => {
  const take = (index: number) => `take b${index} ${index * 1000} bytes=65536 at=app.js:3`;
  const growingFor = (count: number) =>
    repeat(60, (index) => [...(index < count ? [take(index)] : []), ...step(index)]);
  expect(findingsOf(growingFor(60))).toMatchObject([
    { rule: 'buffer-leak', costUs: null, costBytes: 60 * 65536, source: 'app.js:3' },
  ]);
  expect(rulesOf(growingFor(10))).toEqual([]);
  expect(
    rulesOf([
      ...repeat(200, (index) => `take w${index} 0 bytes=65536`),
      ...repeat(60, (index) => step(index)),
    ]),
  ).toEqual([]);
});

test('a ring of buffers in flight is no leak, nor is memory that is freed after the range', () => {
  const ring = repeat(60, (index) => [
    `take b${index} ${index * 1000} bytes=65536`,
    ...(index < 10 ? [] : [`free b${index - 10} ${index * 1000}`]),
    ...step(index),
  ]);
  expect(rulesOf(ring)).toEqual([]);
  expect(analyze(sketch(ring), { axis: 'time', start: 0, end: 10_000 }).findings).toEqual([]);
});

test('a leak ranks above a finding that costs time', () => {
  const lines = repeat(10, (index) => [
    `take b${index} ${index * 1000} bytes=65536`,
    ...readingStep(index, index),
  ]);
  expect(rulesOf(lines)).toEqual(['buffer-leak', 'readback-stall']);
});

test('a few duplicate compiles while loading are no finding, and one each step is', () => {
  const settings = { cache: { policy: 'none', holds: 'pipelines' } } as const;
  expect(
    rulesOf([...repeat(4, (index) => `miss p ${index}+1`), ...repeat(10, (index) => step(index))], settings),
  ).toEqual([]);
  expect(
    rulesOf(
      repeat(10, (index) => [`miss p ${index * 1000}+4`, ...step(index)]),
      settings,
    ),
  ).toEqual(['recompile']);
});

test('a new device for each step compiles everything again', () => {
  const lines = ['cache', 'second', 'third', 'fourth'].flatMap((cache, index) => [
    `miss p ${index * 1000}+4 in=${cache}`,
    ...step(index),
  ]);
  expect(findingsOf(lines, { cache: { policy: 'none', holds: 'pipelines' } })).toMatchObject([
    { rule: 'recompile', costUs: 12, fix: expect.stringContaining('new device') },
  ]);
});

test('shapes that settle are no finding, and shapes that keep coming are', () => {
  const settings = { cache: { holds: 'operators' } } as const;
  const lookups = (shapeOf: (index: number) => number) => {
    const seen = new Set<number>();
    return repeat(
      200,
      (index) =>
        `${seen.size < seen.add(shapeOf(index)).size ? 'miss' : 'hit'} conv,mb${shapeOf(index)} ?+10`,
    );
  };
  expect(
    rulesOf(
      lookups((index) => index % 20),
      settings,
    ),
  ).toEqual([]);
  expect(
    findingsOf(
      lookups((index) => Math.floor(index / 10)),
      settings,
    ),
  ).toMatchObject([{ rule: 'shape-compiles', costUs: 190 }]);
});

test('reordering is advised for a queue with barriers, never for Dawn, and never across a wait', () => {
  const chain = (name: string) => [
    `kernel ${name}`,
    ...repeat(4, () => `kernel ${name} after=${name} barrier`),
  ];
  const chains = [...chain('a'), ...chain('b'), ...chain('c')];
  expect(rulesOf(chains, { runtime: 'opencl', barriers: 'logged' })).toEqual(['avoidable-barriers']);
  expect(rulesOf(chains, { barriers: 'modelled' })).toEqual([]);
  expect(rulesOf(chains, { barriers: 'logged', dependencies: 'partial' })).toEqual([]);
  expect(rulesOf([...chain('a'), 'wait all', ...chain('b'), 'wait all', ...chain('c')])).toEqual([]);
});

test('dispatches are mergeable only if small, independent and not mere repeats', () => {
  const dispatches = (fields: string) => ['kernel k groups=1', ...repeat(40, () => `kernel k ${fields}`)];
  expect(rulesOf(dispatches('groups=1'))).toEqual(['mergeable-dispatches']);
  for (const fields of ['groups=4096', 'groups=1 after=k', 'groups=1 after=k:bufferReuse'])
    expect(rulesOf(dispatches(fields))).toEqual([]);
});

test('a submit for each frame is neither tiny nor launch-bound', () => {
  const submitsEvery = (us: number) =>
    repeat(100, (index) => [
      `kernel k ${index * us + 20}+10 enqueued=${index * us}`,
      `flush submit ${index * us}+15`,
    ]);
  expect(rulesOf(submitsEvery(16_667))).toEqual([]);
  expect(rulesOf(submitsEvery(50)).sort()).toEqual(['launch-bound', 'tiny-submits']);
});

test('a stream is launch-bound when each launch begins as the kernel before it runs, not when it was queued long ago', () => {
  const launches = (enqueuedUs: (index: number) => number) =>
    repeat(100, (index) => `kernel k ${index * 10 + 109}+2 enqueued=${enqueuedUs(index)}`);
  expect(
    findingsOf(
      launches((index) => index * 10 + 100),
      { runtime: 'cuda' },
    ),
  ).toMatchObject([{ rule: 'launch-bound', costUs: 99 * 8 }]);
  expect(
    rulesOf(
      launches(() => 0),
      { runtime: 'cuda' },
    ),
  ).toEqual([]);
});

test('a loop that compiles before each launch is not launch-bound', () => {
  const steps = repeat(100, (index) => [
    `compile k ${index * 5000 + 50}+4700`,
    `kernel k ${index * 5000 + 4990}+20 enqueued=${index * 5000 + 4950}`,
  ]);
  expect(rulesOf(steps)).toEqual([]);
  expect(rulesOf(steps, { adapter: { name: 'SwiftShader', backend: 'vulkan', software: true } })).toEqual([]);
});

test('a cache without a limit is fine once its keys have settled', () => {
  const settings = { cache: { capacity: 'unbounded' } } as const;
  const fill = repeat(100, (index) => `miss k${index}`);
  expect(rulesOf(fill, settings)).toEqual(['unbounded-cache']);
  expect(rulesOf([...fill, ...repeat(100, (index) => `hit k${index}`)], settings)).toEqual([]);
});

test("one readback for many kernels stalls only if the host's own work waits for it", () => {
  const steps = (kernelUs: number) =>
    repeat(10, (index) => {
      const atUs = index * kernelUs * 12;
      return [
        ...repeat(8, (layer) => `kernel k ${atUs + layer * kernelUs}+${kernelUs} enqueued=${atUs}`),
        `readback r enqueued=${atUs}`,
        `wait map ${atUs}+${8 * kernelUs} for=r`,
      ];
    });
  expect([rulesOf(steps(20)), rulesOf(steps(1000))]).toEqual([[], ['readback-stall']]);
});

test('a readback after a render pass stalls too', () => {
  const frames = repeat(10, (index) => readingStep(index, index)).map((line) =>
    line.replace('kernel', 'render'),
  );
  expect(rulesOf(frames)).toEqual(['readback-stall']);
});

test('what recording cost the host is not promised as a saving', () => {
  const [{ costUs }] = findingsOf(
    repeat(10, (index) => readingStep(index, index)),
    { timing: 'kernel' },
  );
  expect(costUs).toBeLessThan(9 * 400);
  expect(costUs).toBeGreaterThan(9 * 350);
});

test("a few bind groups that a library makes again are no finding, and the program's own are", () => {
  const rulesAt = (line: number, scope = null) => {
    const lines = repeat(80, (index) => [`miss g ${index * 1000}+4 at=app.js:${line}`, ...step(index)]);
    const trace = traceFrom((writer) => {
      writer.programs.append({ location: writer.intern('app.js:1') });
      writeSketch(writer, lines, { barriers: 'modelled', cache: { policy: 'none', holds: 'bindGroups' } });
    });
    return analyze(trace, scope).findings.map(({ rule }) => rule);
  };
  expect(rulesAt(1)).toEqual([]);
  expect(rulesAt(1, { axis: 'time', start: 40_000, end: 80_000 })).toEqual([]);
  expect(rulesAt(2)).toEqual(['bind-group-churn']);
});

test('items that each go through two kernels are mergeable, unless each needs the last', () => {
  const items = (first: string) =>
    repeat(20, (index) => [`kernel a groups=1 ${index > 0 ? first : ''}`, 'kernel b groups=1 after=a']);
  expect(findingsOf(items(''))).toMatchObject([{ rule: 'mergeable-dispatches', eventCount: 40 }]);
  expect(rulesOf(items('after=b'))).toEqual([]);
});
