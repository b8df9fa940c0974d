// Host time a kernel on Dawn's null backend, by the wall clock, submits and the final wait included. The engine
// runs under `queuescope record`, writing to disk; the hand-written loop runs bare. They take turns, each in a
// process of its own. Memory is that of a long run whose recording goes to the null device.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Order } from '../gpu/index.ts';
import { nodeEntry } from '../main/package-paths.ts';
import { RunVariable } from '../trace/recording/run-environment.ts';
import type { LoopOptions } from './engine/loop.ts';
import { medians, printFigure } from './harness.ts';

const LONG_RUN_COMMANDS = 10_000_000;
const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
const part = (name: string): string => join(import.meta.dirname, 'engine', `${name}.ts`);

function outputOf<T>(args: string[], env = process.env): T {
  return JSON.parse(
    execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }),
  );
}

const cases: [name: string, options: LoopOptions & { order?: Order }][] = [
  ['independent', { shape: 'independent' }],
  ['independent, with a uniform value', { shape: 'independent', hasValue: true }],
  ['independent, waves', { shape: 'independent', order: 'waves' }],
  ['independent, from a worker', { shape: 'independent', onWorker: true }],
  ['chain, in order', { shape: 'chain', order: 'in-order' }],
  ['chain, out of order, both with a pass each', { shape: 'chain', hasPassEach: true }],
  ['chain, out of order, against one pass for all', { shape: 'chain' }],
  ['chain, each timed', { shape: 'chain', isTimed: true, hasPassEach: true }],
];

try {
  for (const [name, options] of cases) {
    const json = JSON.stringify(options);
    const [ours, value] = await medians(
      3,
      () =>
        outputOf([
          nodeEntry('cli'),
          'record',
          part('engine-loop'),
          '-o',
          join(folder, 'run.qscope'),
          '--',
          json,
        ]),
      () => outputOf(['--import', 'tsx', part('hand-written-loop'), json]),
    );
    printFigure({
      name: `Raw kernel: ${name}`,
      ours,
      unit: 'µs',
      peer: { name: 'hand-written', value },
      atMost: 2,
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

const samples = outputOf<NodeJS.MemoryUsage[]>(
  ['--expose-gc', '--import', 'tsx', part('long-run'), String(LONG_RUN_COMMANDS)],
  {
    ...process.env,
    [RunVariable.recording]: devNull,
  },
);
const heapMiB = samples.map(({ heapUsed }) => heapUsed / 2 ** 20);
const residentMiB = samples.map(({ rss }) => rss / 2 ** 20);
printFigure({
  name: 'Live heap after 10M commands',
  ours: heapMiB[9],
  unit: 'MiB',
  peer: { name: 'after 1M', value: heapMiB[0] },
  atMost: 1.1,
});
// V8 takes the first few million to grow its young generation to full size.
printFigure({
  name: 'Resident memory after 10M commands',
  ours: residentMiB[9],
  unit: 'MiB',
  peer: { name: 'after 5M', value: residentMiB[4] },
  atMost: 1.1,
});
