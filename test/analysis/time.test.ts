import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyze, scopeOfSteps } from '../../trace/analysis/index.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import { traceFrom } from '../support/traces.ts';
import { repeat, sketch } from './sketch.ts';

const events = fc.array(
  fc.record({
    kind: fc.constantFrom('kernel', 'copy', 'compile', 'wait', 'host'),
    startUs: fc.nat(100),
    durationUs: fc.integer({ min: 1, max: 15 }),
    leadUs: fc.nat(20),
  }),
  { minLength: 5, maxLength: 30 },
);

test('busy time and the parts of wall time match a count of every microsecond', () => {
  fc.assert(
    fc.property(events, fc.option(fc.nat(60)), (list, fromUs) => {
      const lines = list.map(
        ({ kind, startUs, durationUs, leadUs }) =>
          `${kind} x ${startUs}+${durationUs} enqueued=${Math.max(0, startUs - leadUs)}`,
      );
      const trace = sketch(['kernel first 0+1', ...lines, 'kernel last 119+1']);
      const [start, end] = fromUs === null ? [0, 120] : [fromUs, fromUs + 50];
      const all = [
        ...list,
        { kind: 'kernel', startUs: 0, durationUs: 1 },
        { kind: 'kernel', startUs: 119, durationUs: 1 },
      ];
      const counts = { kernel: 0, copy: 0, compile: 0, wait: 0, host: 0 };
      for (let us = start; us < end; us++) {
        const active = all.filter(({ startUs, durationUs }) => us >= startUs && us < startUs + durationUs);
        counts[Object.keys(counts).find((kind) => active.some((event) => event.kind === kind)) ?? 'host']++;
      }
      const { time, gpu, idle } = analyze(trace, fromUs === null ? null : { axis: 'time', start, end });
      expect([
        time!.kernelsUs ?? 0,
        time!.transfersUs ?? 0,
        time!.compilesUs,
        time!.waitingUs,
        time!.hostUs,
      ]).toEqual(Object.values(counts));
      expect(gpu.busyUs ?? 0).toBe(counts.kernel + counts.copy);
      expect(idle?.byCause.reduce((sum, { timeUs }) => sum + timeUs, 0) ?? null).toBe(gpu.idleUs);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test('each idle gap gets its cause', () => {
  const trace = sketch(`
    kernel a 0+10 enqueued=0
    compile b 12+95
    kernel b 110+10 enqueued=108
    wait map 109+91
    kernel c 210+10 enqueued=205
    host step 200+200
    host loadBatch 225+70
    kernel d 300+10 enqueued=298
    kernel e 380+10 enqueued=311
    kernel f 450+10 enqueued=312 barrier
    kernel g 510+10`);
  const gaps = analyze(trace).idle!.longest;
  expect(gaps.map(({ cause, durationUs }) => [cause, durationUs])).toEqual([
    ['compile', 100],
    ['sync', 90],
    ['host', 80],
    ['launch', 70],
    ['barrier', 60],
    ['unknown', 50],
  ]);
  expect(gaps.map(({ culprit }) => culprit?.row)).toEqual([0, 1, 3, undefined, undefined, undefined]);
});

test('a command waits on the host until its submit', () => {
  const trace = sketch(
    'kernel a 0+10 enqueued=0\nflush submit 0+1\nkernel b 110+10 enqueued=5\nflush submit 100+5',
  );
  expect(analyze(trace).idle!.byCause.map(({ cause, timeUs }) => [cause, timeUs])).toEqual([
    ['host', 90],
    ['launch', 10],
  ]);
});

test('an untimed log has no times, and durations alone give no busy time', () => {
  const unknown = {
    time: null,
    idle: null,
    gpu: { busyUs: null, idleUs: null, spanUs: null },
    memory: { peakBytes: null, liveBytesAtEnd: null },
  };
  expect(analyze(sketch('kernel a\nkernel a'))).toMatchObject({
    ...unknown,
    kernels: { count: 2, timeUs: null, byName: [{ timeUs: null }] },
  });
  expect(analyze(sketch('kernel a ?+3\nkernel a ?+4'))).toMatchObject({ ...unknown, kernels: { timeUs: 7 } });
});

test("another tool's log with no device work does not claim that there was none", () => {
  expect(analyze(sketch('host load 0+10', { format: 'chrome-trace' })).time).toMatchObject({
    kernelsUs: null,
  });
});

test("a span around all the work is no gap's culprit", () => {
  const trace = sketch('host profiler 0+200\nkernel a 10+5 enqueued=9\nkernel b 150+5 enqueued=149');
  expect(analyze(trace).idle!.longest).toMatchObject([{ cause: 'host', culprit: null }]);
});

test("a kernel's figures leave out readings that are not its own", () => {
  const lines = [
    ...repeat(101, (index) => `kernel a ?+${(index * 37) % 101}`),
    'kernel a badTiming',
    'kernel a ?+900 timesWholePass',
  ];
  const { timeUs, byName } = analyze(sketch(lines)).kernels;
  expect(timeUs).toBe(5950);
  expect(byName[0]).toMatchObject({
    count: 103,
    timedCount: 101,
    timeUs: 5050,
    minUs: 0,
    medianUs: 50,
    p95Us: 95,
    maxUs: 100,
    slowestCommand: 30,
  });
  expect(byName[0].histogram.reduce((sum, count) => sum + count)).toBe(101);
});

test('one slow run does not flatten the histogram', () => {
  const [{ histogram, histogramBoundsUs }] = analyze(
    sketch(['kernel a ?+1000', 'kernel a ?+10', 'kernel a ?+20']),
  ).kernels.byName;
  expect([...histogram.keys()].filter((bin) => histogram[bin] === 1)).toEqual([0, 3, 23]);
  expect(histogramBoundsUs[12]).toBeCloseTo(100);
});

test('memory has its peak, and a range starts with what was live before it', () => {
  const trace = sketch('take a 0 bytes=100\ntake b 10 bytes=50\nfree a 20\ntake c 30 bytes=5\nfree b 40');
  const { memory } = analyze(trace);
  expect(memory).toMatchObject({ peakBytes: 150, liveBytesAtEnd: 5, peakAllocation: 1, allocations: 3 });
  expect(
    memory.byLabel.map(({ label, peakBytes, liveBytesAtEnd }) => [label, peakBytes, liveBytesAtEnd]),
  ).toEqual([
    ['a', 100, 0],
    ['b', 50, 0],
    ['c', 5, 5],
  ]);
  expect(memory.overTime.points.at(-1)).toMatchObject({ liveBytes: 5, peakBytes: 55 });
  expect(analyze(trace, { axis: 'time', start: 25, end: 35 }).memory).toMatchObject({
    peakBytes: 55,
    liveBytesAtEnd: 55,
    allocations: 1,
  });
});

test('without allocations, memory is the sum of the counters in bytes', () => {
  const trace = traceFrom((writer) => {
    const [first, second, other] = ['bytes', 'bytes', '%'].map((unit) =>
      writer.addTrack(TrackKind.counter, 'memory', 'GPU', unit),
    );
    const samples = [
      [first, 0, 100],
      [first, 20, 10],
      [second, 10, 50],
      [other, 15, 99],
    ];
    for (const [track, timeUs, value] of samples) writer.counters.append({ track, timeUs, value });
  });
  expect(analyze(trace).memory).toMatchObject({ peakBytes: 150, liveBytesAtEnd: 60, allocations: null });
});

describe('steps', () => {
  const stepsOf = (names: string) =>
    analyze(
      sketch([...names].map((name) => ({ '|': 'wait sync', '/': 'flush submit' })[name] ?? `kernel ${name}`)),
    ).steps;

  test.each([
    ['abcabcabc', [0, 3, 6, 9]],
    ['xyabcabcabcabcz', [2, 5, 8, 11, 14]],
    ['abcabc', [0, 3, 6]],
    [`${'a'.repeat(200)}b`.repeat(3), [0, 201, 402, 603]],
    ['aaa|aaa|aaa|aaa|', [0, 3, 6, 9, 12]],
    ['cabc|abc|abc|abc|', [1, 4, 7, 10, 13]],
    ['xaz|az|ayz|az|xyaz|', [0, 3, 5, 8, 10, 14]],
    ['aaaa/aaaa/aaaa/|', [0, 4, 8, 12]],
    ['ab/ca/bc/ab/c/', [0, 3, 6, 9]],
    ['aaaaaaaaaaaa|', [...Array(13).keys()]],
  ])('are found in %s', (names, bounds) => expect([...stepsOf(names)!.commandBounds]).toEqual(bounds));

  test('are not invented', () =>
    expect([stepsOf('abcdefg'), stepsOf('abcdxxefgh'), stepsOf('aaaaaa')]).toEqual([null, null, null]));

  test('tell warm-up from steady state, and each selects its own commands', () => {
    const step = (atUs: number) => [
      `upload in enqueued=${atUs}`,
      `kernel a ${atUs + 5}+20`,
      `kernel b ${atUs + 30}+20`,
      `readback out enqueued=${atUs + 2}`,
    ];
    const trace = sketch(['compile a 0+900', ...repeat(6, (index) => step(1000 + index * 100))]);
    const steps = analyze(trace).steps!;
    expect(steps).toMatchObject({
      count: 6,
      warmUpCount: 1,
      warmUpUs: 1050,
      medianUs: 100,
      medianCommands: 4,
    });
    for (let index = 0; index < 6; index++)
      expect(analyze(trace, scopeOfSteps(steps, index)).commandCount).toBe(4);
  });

  test('leave out the empty one that a stopped profiler had begun', () => {
    const lines = repeat(3, (index) => [
      `annotation step ${index * 100}+90`,
      `kernel k${index} ${index * 100 + 10}+5`,
    ]);
    expect(analyze(sketch([...lines, 'annotation step 300+1'])).steps).toMatchObject({
      count: 3,
      medianUs: 100,
    });
  });

  test("are the program's own where it names them", () => {
    const trace = sketch(
      repeat(3, (index) => [
        `annotation ProfilerStep#${index} ${index * 100}+90`,
        `kernel k${index} ${index * 100 + 10}+5`,
      ]),
    );
    const steps = analyze(trace).steps!;
    expect([steps.foundFrom, ...steps.timeBoundsUs!, ...steps.commandBounds]).toEqual([
      'annotations',
      0,
      100,
      200,
      290,
      0,
      1,
      2,
      3,
    ]);
  });
});

test('any trace and any scope give plain data without NaN', () => {
  const scopes = fc.option(
    fc.record({
      axis: fc.constantFrom('time', 'order'),
      start: fc.integer({ min: -20, max: 150 }),
      end: fc.integer({ min: -20, max: 150 }),
    }),
  );
  const lines = fc.array(
    fc.tuple(
      fc.constantFrom('kernel', 'readback', 'wait', 'flush', 'compile', 'miss', 'hit', 'take'),
      fc.constantFrom('?', '0', '7', '90'),
      fc.constantFrom('?', '0', '5'),
    ),
  );
  fc.assert(
    fc.property(lines, scopes, (list, scope) => {
      const analysis = analyze(
        sketch(list.map(([kind, start, duration]) => `${kind} x ${start}+${duration} bytes=8`)),
        scope,
      );
      JSON.stringify(structuredClone(analysis), (key, value) => {
        if (typeof value === 'number') expect(Number.isFinite(value), key).toBe(true);
        return key === 'slackUs' ? null : value;
      });
    }),
    { seed: 6, numRuns: 200 },
  );
});
