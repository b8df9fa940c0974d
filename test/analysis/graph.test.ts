import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyze, explainCommand } from '../../trace/analysis/index.ts';
import { sketch } from './sketch.ts';

const seeded = { seed: 6, numRuns: 200 };

/** Each command is a duration and the earlier commands that it depends on. */
const graphs = (maxLength: number) =>
  fc
    .array(fc.record({ us: fc.integer({ min: 1, max: 20 }), picks: fc.array(fc.nat(), { maxLength: 3 }) }), {
      minLength: 1,
      maxLength,
    })
    .map((nodes) =>
      nodes.map(({ us, picks }, row) => ({
        us,
        deps: row === 0 ? [] : [...new Set(picks.map((pick) => pick % row))],
      })),
    );
type Graph = { us: number; deps: number[] }[];

const linesOf = (graph: Graph) =>
  graph.map(({ us, deps }, row) => `kernel k${row} ?+${us} after=${deps.map((dep) => `k${dep}`)}`);

function allChains(graph: Graph) {
  const endingAt = (row: number): number[][] => [
    [row],
    ...graph[row].deps.flatMap(endingAt).map((chain) => [...chain, row]),
  ];
  return graph.flatMap((_, row) => endingAt(row));
}

/** Tries every set of barriers on one order. */
function fewestBarriers(graph: Graph, order: number[]) {
  let fewest = Infinity;
  for (let barriers = 0; barriers < 2 ** order.length; barriers++) {
    const bandOf = (row: number) => barriers % 2 ** (order.indexOf(row) + 1);
    if (graph.every(({ deps }, row) => deps.every((dep) => bandOf(dep) < bandOf(row)))) {
      fewest = Math.min(fewest, barriers.toString(2).replaceAll('0', '').length);
    }
  }
  return fewest;
}

function allOrders(graph: Graph, done: number[] = []): number[][] {
  const ready = [...graph.keys()].filter(
    (row) => !done.includes(row) && graph[row].deps.every((dep) => done.includes(dep)),
  );
  return ready.length === 0 ? [done] : ready.flatMap((row) => allOrders(graph, [...done, row]));
}

describe('against brute force', () => {
  test('needed is the fewest barriers for this order, and minimum for any', () => {
    fc.assert(
      fc.property(graphs(6), (graph) => {
        const { barriers, dependencies } = analyze(sketch(linesOf(graph)));
        expect(barriers.needed).toBe(fewestBarriers(graph, [...graph.keys()]));
        expect(barriers.minimum).toBe(
          Math.min(...allOrders(graph).map((order) => fewestBarriers(graph, order))),
        );
        expect(dependencies.depth).toBe(Math.max(...allChains(graph).map((chain) => chain.length)));
        expect(dependencies.edges).toBe(graph.flatMap(({ deps }) => deps).length);
      }),
      seeded,
    );
  });

  test('the critical path is the longest chain, and slack is the way to it from the longest through a command', () => {
    fc.assert(
      fc.property(graphs(10), (graph) => {
        const path = analyze(sketch(linesOf(graph))).criticalPath!;
        const chains = allChains(graph);
        const lengthOf = (chain: number[]) => chain.reduce((sum, row) => sum + graph[row].us, 0);
        const longest = Math.max(...chains.map(lengthOf));
        const onPath = [...graph.keys()].filter((row) => path.isOnPath[row]);
        expect(chains).toContainEqual(onPath);
        expect([path.lengthUs, lengthOf(onPath)]).toEqual([longest, longest]);
        expect(path.parallelism).toBeCloseTo(lengthOf([...graph.keys()]) / longest);
        expect([...path.slackUs]).toEqual(
          graph.map(
            (_, row) => longest - Math.max(...chains.filter((chain) => chain.includes(row)).map(lengthOf)),
          ),
        );
      }),
      seeded,
    );
  });

  /** Runs a host that works, launches and sometimes waits, on a device that overlaps without limit. */
  function simulate(
    graph: Graph,
    host: { workUs: number; waitsFor: number | null }[],
    slower = -1,
    byUs = 0,
  ) {
    const endsUs: number[] = [];
    const lines: string[] = [];
    let hostUs = 0;
    graph.forEach(({ us, deps }, row) => {
      const startUs = Math.max(hostUs, ...deps.map((dep) => endsUs[dep]));
      endsUs.push(startUs + us + (row === slower ? byUs : 0));
      lines.push(`kernel k${row} ${startUs}+${us} enqueued=${hostUs} after=${deps.map((dep) => `k${dep}`)}`);
      const { workUs, waitsFor } = host[row];
      hostUs += workUs;
      if (waitsFor === null) return;
      const target = waitsFor % (row + 1);
      const waitedUs = Math.max(0, endsUs[target] - hostUs) + 2;
      lines.push(`wait sync ${hostUs}+${waitedUs} for=k${target}`);
      hostUs += waitedUs;
    });
    return { lines, endUs: Math.max(...endsUs) };
  }

  test('through launches and waits, a command can grow by its slack and no more', () => {
    const step = fc.record({
      workUs: fc.integer({ min: 1, max: 8 }),
      waitsFor: fc.option(fc.nat(), { freq: 2 }),
    });
    fc.assert(
      fc.property(graphs(10), fc.array(step, { minLength: 10, maxLength: 10 }), (graph, host) => {
        const { lines, endUs } = simulate(graph, host);
        const path = analyze(sketch(lines)).criticalPath!;
        expect(path).toMatchObject({ basis: 'schedule', lengthUs: endUs });
        path.slackUs.forEach((slackUs, row) => {
          expect(simulate(graph, host, row, slackUs).endUs).toBe(endUs);
          expect(simulate(graph, host, row, slackUs + 1).endUs).toBe(endUs + 1);
          if (path.isOnPath[row]) expect(slackUs).toBe(0);
        });
      }),
      seeded,
    );
  });
});

const diamond = `
  kernel stem 10+10 enqueued=0
  kernel long 20+50 enqueued=1 after=stem barrier
  kernel short 70+5 enqueued=2 after=stem
  kernel merge 75+10 enqueued=3 after=long,short barrier`;

test('a branch that only queued behind another is not on the critical path', () => {
  const path = analyze(sketch(diamond)).criticalPath!;
  expect([...path.isOnPath]).toEqual([1, 1, 0, 1]);
  expect([...path.slackUs]).toEqual([0, 0, 45, 0]);
});

test('barrier figures are unknown where the log cannot support them', () => {
  const figures = (settings) => {
    const { issued, needed, minimum, isLowerBound } = analyze(sketch(diamond, settings)).barriers;
    return [issued, needed, minimum, isLowerBound];
  };
  expect(figures({})).toEqual([2, 2, 2, false]);
  expect(figures({ dependencies: 'unknown' })).toEqual([2, null, null, false]);
  expect(figures({ dependencies: 'partial' })).toEqual([2, 2, 2, true]);
  expect(figures({ dependencies: 'partial', barriers: 'unknown', runtime: 'cuda' })).toEqual([
    null,
    null,
    null,
    false,
  ]);
  expect(analyze(sketch(diamond, { dependencies: 'unknown' }))).toMatchObject({
    dependencies: { edges: null, depth: null },
    criticalPath: null,
  });
});

const falseChain = `
  upload table
  kernel a after=table barrier
  kernel b after=a:neverWritten barrier
  kernel c after=b:neverWritten barrier`;

test('without its avoidable edges, a command still follows the real writer', () => {
  const { barriers } = analyze(sketch(falseChain));
  expect(barriers).toMatchObject({
    needed: 3,
    minimum: 3,
    withoutAvoidable: { needed: 1, minimum: 1 },
    avoidable: 2,
  });
  expect(barriers.causes).toContainEqual({
    from: 'a',
    to: 'b',
    resource: 'shared',
    reason: 'readAfterWrite',
    avoidable: 'neverWritten',
    count: 1,
    firstCommand: 2,
  });
});

test("none of Dawn's barriers is called avoidable", () => {
  expect(analyze(sketch(falseChain, { barriers: 'modelled' })).barriers.avoidable).toBe(0);
});

test('an untimed log is cut by queue order, and its chart adds up', () => {
  const { barriers, dependencies, commandCount } = analyze(sketch(falseChain), {
    axis: 'order',
    start: 1,
    end: 4,
  });
  expect([commandCount, dependencies.edges, dependencies.depth]).toEqual([3, 2, 3]);
  expect(barriers.overTime.points.map(({ start, issued, minimum }) => [start, issued, minimum])).toEqual([
    [1, 1, 0],
    [2, 1, 1],
    [3, 1, 1],
  ]);
});

describe('explaining a command', () => {
  const trace = sketch(`${diamond}
    wait map 4+90 for=merge
    compile late 100+80
    kernel late 190+5 enqueued=185
    kernel slow 300+5 enqueued=196`);
  const explain = (row: number) => explainCommand(trace, row, analyze(trace).criticalPath);

  test('names what it was last held by', () => {
    expect([1, 2, 4, 5].map((row) => explain(row).waited?.cause)).toEqual([
      'dependency',
      'queue',
      'compile',
      'launch',
    ]);
    expect(explain(1).waited?.text).toBe('It waited for stem #1 (read after write on shared).');
  });

  test('does not blame the command ahead for a queue that stood idle', () => {
    const log = sketch('kernel a 0+10\ncompile b 20+900\nkernel b 1000+10\nkernel c 2000+10');
    expect([1, 2].map((row) => explainCommand(log, row, null).waited?.cause)).toEqual(['compile', undefined]);
  });

  test('gives its links, its barrier and its slack', () => {
    expect(explain(0).waitedOnBy.map(({ command }) => command)).toEqual([1, 2]);
    expect(explain(2)).toMatchObject({ slackUs: 45, isOnCriticalPath: false, queuedUs: 68, barrier: null });
    expect(explain(3)).toMatchObject({
      waitsForCount: 2,
      hostWaits: [0],
      barrier: { forcedBy: { command: 2 }, isAvoidable: false },
    });
  });
});
