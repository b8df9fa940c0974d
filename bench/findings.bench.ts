// For each finding that promises time, records its workload with the fault and with the fix, in turns, and sets the
// finding's estimate beside the time that the fix saved. An estimate is of the run as recorded, and is judged so; the
// saving without the profiler is printed too. The workloads time their own loop (see set-up.mjs beside them). Each
// figure is the median of nine rounds, and needs a quiet machine. Arguments choose rules.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { offerSoftwareDriver } from '../gpu/device/software-driver.ts';
import { runWorkload, workloadPath } from '../test/analysis/run-workload.ts';
import type { RuleId } from '../trace/analysis/index.ts';
import { median, printFigure } from './harness.ts';

const ROUNDS = 9;
const rules: RuleId[] = [
  'recompile',
  'shape-compiles',
  'readback-stall',
  'buffer-churn',
  'bind-group-churn',
  'tiny-submits',
  'mergeable-dispatches',
  'cache-thrash',
  'launch-bound',
];

function bareLoopUs(rule: RuleId, variant: 'faulty' | 'fixed'): number {
  const preload = new URL('findings/bare-gpu.mjs', import.meta.url).href;
  return Number(execFileSync(process.execPath, ['--import', preload, workloadPath(rule), variant]));
}

offerSoftwareDriver('auto');
const asked = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
try {
  for (const rule of rules.filter((id) => asked.length === 0 || asked.includes(id))) {
    const samplesUs: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      const faulty = await runWorkload(rule, 'faulty', folder);
      const fixed = await runWorkload(rule, 'fixed', folder);
      samplesUs[0].push(faulty.findings.find((finding) => finding.rule === rule)?.costUs ?? NaN);
      samplesUs[1].push(faulty.elapsedUs - fixed.elapsedUs);
      samplesUs[2].push(bareLoopUs(rule, 'faulty') - bareLoopUs(rule, 'fixed'));
    }
    const [predictedMs, savedMs, bareSavedMs] = samplesUs.map((samples) => median(samples) / 1000);
    const predicted = { name: `${rule}: predicted saving`, ours: predictedMs, unit: 'ms' };
    printFigure({
      ...predicted,
      peer: { name: 'saved in the recording', value: savedMs },
      atLeast: 0.75,
      atMost: 1.25,
    });
    printFigure({ ...predicted, peer: { name: 'saved with no profiler', value: bareSavedMs } });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
