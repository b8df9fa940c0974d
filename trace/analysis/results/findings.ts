import type { EventRef } from './common.ts';

export type RuleId =
  | 'recompile'
  | 'shape-compiles'
  | 'readback-stall'
  | 'buffer-leak'
  | 'buffer-churn'
  | 'bind-group-churn'
  | 'tiny-submits'
  | 'mergeable-dispatches'
  | 'false-dependency'
  | 'avoidable-barriers'
  | 'cache-thrash'
  | 'unbounded-cache'
  | 'launch-bound';

export interface Finding {
  rule: RuleId;
  /** A few words, for a headline. */
  title: string;
  /** What happens, in a sentence. */
  message: string;
  evidence: string[];
  fix: string;
  /** The estimated saving. Null where the fault costs no time, or none that can be estimated. */
  costUs: number | null;
  /** Memory that the fix would free. */
  costBytes: number | null;
  severity: 'high' | 'medium' | 'low';
  /** `file:line` in the user's code. */
  source: string | null;
  /** The first few events concerned, of `eventCount`. */
  events: EventRef[];
  eventCount: number;
}
