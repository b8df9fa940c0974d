import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ruleIds } from '../../trace/analysis/findings/findings.ts';
import { analyze, type RuleId } from '../../trace/analysis/index.ts';
import { runCli } from '../support/cli.ts';
import { traceOfRecording } from '../support/traces.ts';

const WORKLOADS = join(import.meta.dirname, 'workloads');

export const workloadPath = (name: string): string => join(WORKLOADS, `${name}.mjs`);

/** Every workload that has a fault, with its rule. */
export const faultyWorkloads: { rule: RuleId; name: string }[] = ruleIds.flatMap((rule) =>
  readdirSync(WORKLOADS)
    .filter((file) => file.startsWith(`${rule}.`))
    .map((file) => ({ rule, name: file.replace(/\.mjs$/, '') })),
);

/** Records a workload on real Dawn, and returns its findings. */
export async function findingsOfWorkload(name: string, args: string[], folder: string) {
  const recording = join(folder, `${name}.qscope`);
  const { status, stderr } = await runCli(['record', workloadPath(name), '-o', recording, '--', ...args]);
  if (status !== 0) throw new Error(`${name} ${args.join(' ')} failed: ${stderr}`);
  return analyze(traceOfRecording(recording)).findings;
}
