import type { NoteOf } from '../../model/notes.ts';
import type { Series } from './common.ts';

export interface LookupCounts {
  hits: number;
  misses: number;
  hitRate: number | null;
}

export interface CacheStats extends LookupCounts, Omit<NoteOf<'cache'>, 'capacity'> {
  /** As the source states it. */
  capacity: number | 'unbounded' | null;
  /** Where the source does not say: the capacities at which a replay gives every logged result. */
  inferredCapacity: { least: number; most: number | null } | null;
  /** Null when the source does not log them. */
  evictions: number | null;
  distinctKeys: number;
  /** The most entries that it held at once. */
  entries: number | null;
  /** The first use of a key, which no capacity would save. */
  coldMisses: number;
  /** The key was there before, and a larger cache would have kept it. */
  capacityMisses: number;
  /** Time spent on all misses, and on those that were not cold. */
  missCostUs: number | null;
  capacityMissCostUs: number | null;
  /** Hits of a least-recently-used cache: every capacity to 64, sparser above. */
  lru: CapacityPoint[];
  /** Hits of a cache without a limit. */
  possibleHits: number;
  /** The smallest capacity that gets 99% of `possibleHits`. */
  capacityFor99: number | null;
  /** `estimate` when a replay disagrees with the log, on `replayMismatches` lookups. */
  whatIf: 'exact' | 'estimate';
  replayMismatches: number;
  /** The parts of the key that differ between misses, most varied first. */
  varyingKeyParts: KeyPart[];
  overTime: Series<LookupCounts>;
  /** The 200 keys with most misses, then most hits. `firstEvent` is a row of `trace.cacheEvents`. */
  byKey: (LookupCounts & { key: string; missCostUs: number | null; firstEvent: number })[];
  /** `track` is a row of `trace.tracks`. */
  byThread: (LookupCounts & { thread: string; track: number | null; firstEvent: number })[];
}

export interface CapacityPoint {
  capacity: number;
  hits: number;
  /** The most that any policy could get. Null at capacities where it was not worked out. */
  optimalHits: number | null;
}

export interface KeyPart {
  /** The text around the part, with `*` in its place. */
  pattern: string;
  distinctValues: number;
  examples: string[];
}
