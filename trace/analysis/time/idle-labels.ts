import type { IdleCause } from '../results/time.ts';

export const idleCauseLabels: Record<IdleCause, string> = {
  compile: 'compiling',
  sync: 'host waiting for a result',
  host: 'host work',
  launch: 'submit and launch',
  barrier: 'barriers',
  unknown: 'not in the log',
};
