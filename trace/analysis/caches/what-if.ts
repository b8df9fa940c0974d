import { CacheEventKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import type { CacheStats, CapacityPoint } from '../results/caches.ts';
import { optimalHits } from './optimal.ts';
import type { Reuses } from './reuses.ts';

const EVERY_CAPACITY_TO = 64;
/** oneDNN's default, so that its curve always reaches it. */
const SHOWN_AT_LEAST_TO = 1024;
/** Lookups that may be replayed for the best policy, over all capacities and caches. */
const OPTIMAL_REPLAY_BUDGET = 4_000_000;

type WhatIf = Pick<
  CacheStats,
  'lru' | 'possibleHits' | 'capacityFor99' | 'whatIf' | 'replayMismatches' | 'inferredCapacity'
>;

/** Counts lookups by stack distance. Index 0 holds the cold ones. */
interface DistanceCounts {
  hits: Int32Array;
  misses: Int32Array;
}

export function whatIfOf(
  trace: Trace,
  parts: Reuses[],
  stated: Pick<CacheStats, 'capacity' | 'policy'>,
  isCounted: Uint8Array,
): WhatIf {
  const counts = countDistances(trace, parts, isCounted);
  const longest = counts.hits.length - 1;
  const hitsAt = new Float64Array(longest + 1);
  for (let capacity = 1; capacity <= longest; capacity++) {
    hitsAt[capacity] = hitsAt[capacity - 1] + counts.hits[capacity] + counts.misses[capacity];
  }
  const possibleHits = hitsAt[longest];
  const capacityFor99 = possibleHits === 0 ? null : hitsAt.findIndex((hits) => hits >= possibleHits * 0.99);

  const mismatches = mismatchesByCapacity(counts);
  const known = stated.capacity === 'unbounded' ? longest : stated.capacity;
  const replayMismatches =
    known === null
      ? mismatches.reduce((a, b) => Math.min(a, b))
      : mismatches[Math.max(0, Math.min(longest, Math.floor(known)))];
  const least = mismatches.indexOf(0, 1);
  const most = mismatches.lastIndexOf(0);
  const isInferred = known === null && stated.policy === 'lru' && least > 0;
  const present = typeof stated.capacity === 'number' ? stated.capacity : isInferred ? least : null;

  const lru = shownCapacities(longest, [present, capacityFor99]).map((capacity): CapacityPoint => {
    const hits = hitsAt[Math.min(longest, capacity)];
    return { capacity, hits, optimalHits: hits === possibleHits || capacity === 1 ? hits : null };
  });
  const open = lru.filter((point) => point.optimalHits === null);
  const affordable = Math.max(1, Math.floor(OPTIMAL_REPLAY_BUDGET / trace.cacheEvents.count));
  const stride = Math.ceil(open.length / affordable);
  const phase =
    Math.max(
      0,
      open.findIndex((point) => point.capacity === present),
    ) % stride;
  for (let index = phase; index < open.length; index += stride) {
    open[index].optimalHits = parts.reduce(
      (sum, part) => sum + optimalHits(part, open[index].capacity, isCounted),
      0,
    );
  }
  return {
    lru,
    possibleHits,
    capacityFor99,
    whatIf: replayMismatches === 0 ? 'exact' : 'estimate',
    replayMismatches,
    inferredCapacity: isInferred ? { least, most: most === longest ? null : most } : null,
  };
}

function countDistances({ cacheEvents }: Trace, parts: Reuses[], isCounted: Uint8Array): DistanceCounts {
  let longest = 0;
  for (const { distances } of parts) {
    for (let index = 0; index < distances.length; index++)
      if (distances[index] > longest) longest = distances[index];
  }
  const hits = new Int32Array(longest + 1);
  const misses = new Int32Array(longest + 1);
  for (const { rows, distances } of parts) {
    for (let index = 0; index < rows.length; index++) {
      const counts = cacheEvents.kind[rows[index]] === CacheEventKind.hit ? hits : misses;
      counts[distances[index]] += isCounted[rows[index]];
    }
  }
  return { hits, misses };
}

/** The lookups on which a replay at each capacity would differ from the log. */
function mismatchesByCapacity({ hits, misses }: DistanceCounts): Int32Array {
  const mismatches = new Int32Array(hits.length);
  mismatches[0] = hits.reduce((sum, count) => sum + count);
  for (let capacity = 1; capacity < hits.length; capacity++) {
    mismatches[capacity] = mismatches[capacity - 1] - hits[capacity] + misses[capacity];
  }
  return mismatches;
}

function shownCapacities(longest: number, marked: (number | null)[]): number[] {
  const capacities = new Set(Array.from({ length: EVERY_CAPACITY_TO }, (_, index) => index + 1));
  for (let power = EVERY_CAPACITY_TO; power < Math.max(longest, SHOWN_AT_LEAST_TO); power *= 2) {
    capacities.add(power * 1.5).add(power * 2);
  }
  for (const capacity of marked) if (capacity !== null && capacity >= 1) capacities.add(Math.floor(capacity));
  return [...capacities].sort((a, b) => a - b);
}
