// Times `analyze`, which is all of the analysis, on traces held in memory. After the first, each trace is a
// million of one kind of event, the dearest for some part of the analysis, and a million commands come with two
// million edges. A figure is the median of five runs. Growth is the time per command at 4M over that at 250k,
// where n log n gives 1.22.
import { analyze, explainCommand } from '../trace/analysis/index.ts';
import type { Trace } from '../trace/model/trace.ts';
import { cacheTrace, commandTrace, memoryTrace } from './analysis/synthetic-traces.ts';
import { elapsedMs, medians, printFigure } from './harness.ts';

const MILLION = 1_000_000;

const shapes: Record<string, (count: number) => Trace> = {
  'events in all (commands, edges, submits, waits)': (count) => commandTrace(Math.round(count / 3.1), 1),
  'commands on one queue': (count) => commandTrace(count, 1),
  'commands on four queues': (count) => commandTrace(count, 4),
  'cache lookups': cacheTrace,
  allocations: memoryTrace,
};

async function medianMs(work: () => unknown, rounds = 5): Promise<number> {
  const [ms] = await medians(rounds, () => elapsedMs(work));
  return ms;
}

for (const [name, build] of Object.entries(shapes)) {
  const trace = build(MILLION);
  printFigure({
    name: `Analysis of 1M ${name}`,
    ours: await medianMs(() => analyze(trace)),
    unit: 'ms',
    atMost: 500,
  });
}

const trace = commandTrace(MILLION, 1);
const endUs = trace.bounds?.endUs ?? 0;
const { criticalPath } = analyze(trace);
printFigure({
  name: 'Analysis of a hundredth of 1M commands',
  ours: await medianMs(() => analyze(trace, { axis: 'time', start: endUs * 0.5, end: endUs * 0.51 })),
  unit: 'ms',
  atMost: 500,
});
printFigure({
  name: 'Explaining one of 1M commands',
  ours: await medianMs(() => explainCommand(trace, 1000, criticalPath)),
  unit: 'ms',
  atMost: 100,
});

const [small, large] = [MILLION / 4, MILLION * 4].map((count) => commandTrace(count, 1));
const growth = (await medianMs(() => analyze(large), 3)) / 16 / (await medianMs(() => analyze(small)));
printFigure({ name: 'Analysis time per command, 4M over 250k', ours: growth, unit: '×', atMost: 1.22 });
