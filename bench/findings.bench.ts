// For each finding that promises time, records its workload with the fault and with the fix, in turns, and
// sets the finding's estimate beside the time that the fix really saved. Both runs are recorded as usual, so
// the saving includes what recording the fault costs. The workloads time their own loop (see set-up.mjs beside
// them). Each figure is the median of nine pairs, and needs a quiet machine. Arguments choose rules.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runWorkload } from '../test/analysis/run-workload.ts';
import type { RuleId } from '../trace/analysis/index.ts';
import { median, printFigure } from './harness.ts';

const PAIRS = 9;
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

const asked = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
try {
  for (const rule of rules.filter((id) => asked.length === 0 || asked.includes(id))) {
    const predictedMs: number[] = [];
    const measuredMs: number[] = [];
    for (let pair = 0; pair < PAIRS; pair++) {
      const faulty = await runWorkload(rule, 'faulty', folder);
      const fixed = await runWorkload(rule, 'fixed', folder);
      predictedMs.push((faulty.findings.find((finding) => finding.rule === rule)?.costUs ?? NaN) / 1000);
      measuredMs.push((faulty.elapsedUs - fixed.elapsedUs) / 1000);
    }
    const [predicted, measured] = [median(predictedMs), median(measuredMs)];
    printFigure({
      name: `${rule}: predicted saving`,
      ours: predicted,
      unit: 'ms',
      peer: { name: 'measured', value: measured },
    });
    printFigure({
      name: `${rule}: error of the prediction`,
      ours: Math.abs(predicted / measured - 1) * 100,
      unit: '%',
      atMost: 25,
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
