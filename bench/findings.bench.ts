// For each workload whose finding promises time, sets the estimate from a recording beside the time that the fix saves
// with no profiler. The workloads time their own loop (see set-up.mjs beside them). A prediction is the median of
// three recordings, and each loop's time the median of seven runs, taken in turns. It needs a quiet machine. Arguments choose rules.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { offerSoftwareDriver } from '../gpu/device/software-driver.ts';
import { faultyWorkloads, findingsOfWorkload, workloadPath } from '../test/analysis/run-workload.ts';
import type { RuleId } from '../trace/analysis/index.ts';
import { medians, printFigure } from './harness.ts';

/** Long enough for the JIT to settle. */
const LOOP_SCALE = '5';
const promisesNoTime: RuleId[] = ['buffer-leak', 'false-dependency', 'avoidable-barriers', 'unbounded-cache'];

function bareLoopUs(name: string, variant: 'faulty' | 'fixed'): number {
  const preload = new URL('findings/bare-gpu.mjs', import.meta.url).href;
  return Number(
    execFileSync(process.execPath, ['--import', preload, workloadPath(name), variant, LOOP_SCALE]),
  );
}

offerSoftwareDriver('auto');
const asked = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
try {
  for (const { rule, name } of faultyWorkloads) {
    if (promisesNoTime.includes(rule) || (asked.length > 0 && !asked.includes(rule))) continue;
    const [predictedUs] = await medians(3, async () => {
      const findings = await findingsOfWorkload(name, ['faulty', LOOP_SCALE], folder);
      return findings.find((finding) => finding.rule === rule)?.costUs ?? 0;
    });
    const [faultyUs, fixedUs] = await medians(
      7,
      () => bareLoopUs(name, 'faulty'),
      () => bareLoopUs(name, 'fixed'),
    );
    printFigure({
      name: `${name}: predicted saving, of ${Math.round(faultyUs / 1000)} ms`,
      ours: predictedUs / 1000,
      unit: 'ms',
      peer: { name: 'saved with no profiler', value: (faultyUs - fixedUs) / 1000 },
      atLeast: 0.75,
      atMost: 1.25,
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
