import { plural } from '../../../format/plural.ts';
import { formatCount, formatDuration, formatPercent } from '../../../format/units.ts';
import type { CacheStats } from '../../results/caches.ts';
import { blame, type Facts, type Fault, keyEvidence, runTimeUs } from '../rule.ts';
import { hostSavingUs } from '../savings.ts';

const LEAST_MISSES = 10;
/** Of the cache's lookups, or of the run's time. */
const LEAST_SHARE = 0.1;

/** What sets the capacity of the caches that a program does not make itself. */
const settings = new Map([
  ['oneDNN primitives', 'ONEDNN_PRIMITIVE_CACHE_CAPACITY'],
  ['pipelines', 'pipelineCacheCapacity'],
  ['bind groups', 'bindGroupCacheCapacity'],
]);

export function cacheThrash(facts: Facts): Fault[] {
  const { trace } = facts;
  return facts.caches.flatMap(({ stats, lookups, repeatMisses }) => {
    const { name, policy, capacity, capacityMisses, capacityMissCostUs, capacityFor99, possibleHits, hits } =
      stats;
    if (
      policy === 'none' ||
      capacity === 'unbounded' ||
      capacityFor99 === null ||
      capacityMisses < LEAST_MISSES
    )
      return [];
    // A pool also misses while all of its entries are in use, and a larger one would too.
    if (stats.evictions !== null && stats.evictions < capacityMisses / 2) return [];
    const isCostly = capacityMissCostUs !== null && capacityMissCostUs >= runTimeUs(facts) * LEAST_SHARE;
    if (capacityMisses < lookups.length * LEAST_SHARE && !isCostly) return [];
    const enough = capacity === null || capacityFor99 > capacity ? capacityFor99 : capacity * 2;
    const setting = settings.get(name);
    const isEstimate = stats.whatIf === 'estimate';
    return {
      title: 'A cache is too small',
      message: `The ${name} cache missed ${plural(capacityMisses, 'time')} on entries that it had evicted.`,
      evidence: [
        `${capacityText(stats)} ${formatPercent(stats.hitRate)} of ${plural(lookups.length, 'lookup')}, over ${plural(stats.distinctKeys, 'key')}.`,
        `A larger one would hit ${formatCount(possibleHits)} times, not ${formatCount(hits)}${isEstimate ? ' (an estimate: a replay disagrees with the log)' : ''}.`,
        ...(capacityMissCostUs === null ? [] : [`Those misses took ${formatDuration(capacityMissCostUs)}.`]),
        ...keyEvidence(stats.varyingKeyParts),
      ],
      fix: `Raise its capacity${setting ? ` (${setting})` : ''} to ${isEstimate ? 'at least ' : ''}${formatCount(enough)}, or use fewer distinct keys.`,
      costUs: trace.info.runtime === 'cpu' ? capacityMissCostUs : hostSavingUs(facts, capacityMissCostUs),
      ...blame(trace, 'cacheEvents', repeatMisses),
    };
  });
}

function capacityText({ capacity, inferredCapacity }: CacheStats): string {
  if (typeof capacity === 'number') return `At capacity ${formatCount(capacity)} it hit`;
  return inferredCapacity === null
    ? 'It hit'
    : `It behaves as if its capacity were ${formatCount(inferredCapacity.least)}, and hit`;
}
