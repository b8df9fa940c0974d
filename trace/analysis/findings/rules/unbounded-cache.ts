import { plural } from '../../../format/plural.ts';
import { formatCount, formatPercent } from '../../../format/units.ts';
import { countUpTo } from '../../math/rows.ts';
import { blame, type Facts, type Fault, keyEvidence } from '../rule.ts';

const LEAST_ENTRIES = 48;
/** Of all new entries, made in the last quarter of the lookups. Steady growth would make a quarter. */
const LEAST_LATE_SHARE = 0.1;

export function unboundedCache({ trace, caches }: Facts): Fault[] {
  return caches.flatMap(({ stats, lookups, coldMisses }) => {
    const { name, capacity, policy, entries, capacityFor99 } = stats;
    if (capacity !== 'unbounded' || policy === 'none' || entries === null || entries < LEAST_ENTRIES)
      return [];
    const late = coldMisses.length - countUpTo(coldMisses, lookups[Math.floor(lookups.length * 0.75)]);
    if (late === 0 || late < coldMisses.length * LEAST_LATE_SHARE) return [];
    const useful =
      capacityFor99 === null
        ? 'No entry was used twice.'
        : `${plural(capacityFor99, 'entry', 'entries')} would give 99% of its hits.`;
    return {
      title: 'A cache grows without limit',
      message: `The ${name} cache has no limit, holds ${formatCount(entries)} entries and was still growing at the end.`,
      evidence: [
        `${formatCount(late)} were added in the last quarter of its lookups. It hit ${formatPercent(stats.hitRate)}.`,
        useful,
        ...keyEvidence(stats.varyingKeyParts),
      ],
      fix: `Give it a capacity${capacityFor99 === null ? '' : ` of ${formatCount(capacityFor99)}`}, or keep what varies out of its key.`,
      costUs: null,
      ...blame(trace, 'cacheEvents', coldMisses),
    };
  });
}
