import type { Finding, RuleId } from '../results/findings.ts';
import { type Facts, type Rule, runTimeUs } from './rule.ts';
import { avoidableBarriers } from './rules/avoidable-barriers.ts';
import { bindGroupChurn } from './rules/bind-group-churn.ts';
import { bufferChurn } from './rules/buffer-churn.ts';
import { bufferLeak } from './rules/buffer-leak.ts';
import { cacheThrash } from './rules/cache-thrash.ts';
import { falseDependency } from './rules/false-dependency.ts';
import { launchBound } from './rules/launch-bound.ts';
import { mergeableDispatches } from './rules/mergeable-dispatches.ts';
import { readbackStall } from './rules/readback-stall.ts';
import { recompile } from './rules/recompile.ts';
import { shapeCompiles } from './rules/shape-compiles.ts';
import { tinySubmits } from './rules/tiny-submits.ts';
import { unboundedCache } from './rules/unbounded-cache.ts';

const rules: Record<RuleId, Rule> = {
  recompile,
  'shape-compiles': shapeCompiles,
  'readback-stall': readbackStall,
  'buffer-leak': bufferLeak,
  'buffer-churn': bufferChurn,
  'bind-group-churn': bindGroupChurn,
  'tiny-submits': tinySubmits,
  'mergeable-dispatches': mergeableDispatches,
  'false-dependency': falseDependency,
  'avoidable-barriers': avoidableBarriers,
  'cache-thrash': cacheThrash,
  'unbounded-cache': unboundedCache,
  'launch-bound': launchBound,
};

export const ruleIds = Object.keys(rules) as RuleId[];

/** Shares of the run's time. */
const HIGH = 0.1;
const MEDIUM = 0.02;
/** Growth without end costs no time until it ends the program, so it ranks as if it cost this share. */
const growthShares: Partial<Record<RuleId, number>> = { 'buffer-leak': Infinity, 'unbounded-cache': HIGH };

export function findingsOf(facts: Facts): Finding[] {
  const runUs = runTimeUs(facts);
  return ruleIds
    .flatMap((rule) =>
      rules[rule](facts).map((fault) => {
        // A fault whose cost is unknown ranks above one that is known to cost little.
        const share = growthShares[rule] ?? (fault.costUs === null ? MEDIUM : fault.costUs / runUs || 0);
        const severity = share >= HIGH ? 'high' : share >= MEDIUM ? 'medium' : 'low';
        return { share, finding: { rule, severity, costBytes: null, ...fault } satisfies Finding };
      }),
    )
    .sort((a, b) => (a.share === b.share ? 0 : b.share - a.share))
    .map(({ finding }) => finding);
}
