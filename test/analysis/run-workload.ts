import { join } from 'node:path';
import { analyze, type RuleId } from '../../trace/analysis/index.ts';
import { runCli } from '../support/cli.ts';
import { traceOfRecording } from '../support/traces.ts';

export const workloadPath = (rule: RuleId): string => join(import.meta.dirname, 'workloads', `${rule}.mjs`);

/** Records a rule's workload on real Dawn. `elapsedUs` is what the workload says that its loop took. */
export async function runWorkload(rule: RuleId, variant: 'faulty' | 'fixed', folder: string) {
  const recording = join(folder, `${rule}-${variant}.qscope`);
  const { status, stdout, stderr } = await runCli([
    'record',
    workloadPath(rule),
    '-o',
    recording,

    '--',
    variant,
  ]);
  if (status !== 0) throw new Error(`${rule} (${variant}) failed: ${stderr}`);
  return { elapsedUs: Number(stdout), findings: analyze(traceOfRecording(recording)).findings };
}
