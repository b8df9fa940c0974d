// For each finding that promises time, sets its estimate beside the time that the fix really saves. The
// estimate comes from a normal recording of the faulty workload. The saving comes from running it, and then
// the fixed one, with timing off, so that it does not include the timer's own cost. The workloads time their
// own loop (see set-up.mjs beside them). Each figure is the median of five rounds, and needs a quiet machine.
// Arguments choose rules.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runWorkload } from '../test/analysis/run-workload.ts';
import type { RuleId } from '../trace/analysis/index.ts';
import { median, printFigure } from './harness.ts';

const PAIRS = 5;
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
      const { findings } = await runWorkload(rule, 'faulty', folder);
      const faulty = await runWorkload(rule, 'faulty', folder, 'off');
      const fixed = await runWorkload(rule, 'fixed', folder, 'off');
      predictedMs.push((findings.find((finding) => finding.rule === rule)?.costUs ?? NaN) / 1000);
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
