import { CacheEventKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { MaxHeap } from '../math/max-heap.ts';

export const COLD = -1;

/** The lookups of one cache, or of one thread's part of it, in order. */
export interface Reuses {
  /** Rows of `trace.cacheEvents`. */
  rows: Int32Array;
  /** The index of the last lookup of the same entry, or `COLD`. */
  previous: Int32Array;
  /** The smallest least-recently-used cache that hits, or 0 where none does. */
  distances: Int32Array;
}

/**
 * Mattson's stack distances, in O(n log n). The distance is the number of entries used since this one
 * was: the lookups in between, less those that a later lookup has superseded, which a Fenwick tree counts.
 *
 * `entries` names the entry that each event is about. `lastUse`, by entry, is all `COLD` before and after.
 */
export function reusesOf(
  { cacheEvents }: Trace,
  events: Int32Array,
  entries: Int32Array,
  lastUse: Int32Array,
): Reuses {
  const rows = new Int32Array(events.length);
  const previous = new Int32Array(events.length);
  const distances = new Int32Array(events.length);
  const superseded = new Int32Array(events.length + 1);
  let supersededCount = 0;
  // A removed entry leaves a hole: older entries stay as near to eviction until a miss fills it.
  const holes = new MaxHeap();
  let count = 0;
  for (let index = 0; index < events.length; index++) {
    const kind = cacheEvents.kind[events[index]];
    const entry = entries[index];
    const last = lastUse[entry];
    if (kind === CacheEventKind.removal && last !== COLD) {
      holes.push(last);
      lastUse[entry] = COLD;
    }
    if (kind !== CacheEventKind.hit && kind !== CacheEventKind.miss) continue;

    if (last !== COLD) {
      let supersededSince = supersededCount;
      for (let node = last + 1; node > 0; node &= node - 1) supersededSince -= superseded[node];
      distances[count] = count - last - supersededSince;
    }
    let freed = last;
    if (holes.top > last) {
      freed = holes.top;
      holes.pop();
      if (last !== COLD) holes.push(last);
    }
    if (freed !== COLD) {
      for (let node = freed + 1; node < superseded.length; node += node & -node) superseded[node]++;
      supersededCount++;
    }
    rows[count] = events[index];
    previous[count] = last;
    lastUse[entry] = count++;
  }
  for (let index = 0; index < events.length; index++) lastUse[entries[index]] = COLD;
  return {
    rows: rows.subarray(0, count),
    previous: previous.subarray(0, count),
    distances: distances.subarray(0, count),
  };
}

/**
 * The entry that each event is about. A take-and-return cache can hold several for one key and lends the
 * last returned first, so a taker gets the first, second and so on by how many are already out.
 */
export function entriesOf(
  { cacheEvents, strings }: Trace,
  events: Int32Array,
  isExclusive: boolean,
): { entries: Int32Array; entryCount: number } {
  const { key, kind } = cacheEvents;
  const entries = new Int32Array(events.length);
  for (let index = 0; index < events.length; index++) entries[index] = key[events[index]];
  let entryCount = strings.length;
  if (!isExclusive) return { entries, entryCount };

  const keys = new Map<number, { entries: number[]; taken: number }>();
  events.forEach((row, index) => {
    let state = keys.get(key[row]);
    if (state === undefined) keys.set(key[row], (state = { entries: [key[row]], taken: 0 }));
    if (kind[row] === CacheEventKind.return) state.taken = Math.max(0, state.taken - 1);
    if (kind[row] === CacheEventKind.removal) {
      entries[index] = state.entries.pop() ?? key[row];
      state.taken = Math.min(state.taken, state.entries.length);
    }
    if (kind[row] !== CacheEventKind.hit && kind[row] !== CacheEventKind.miss) return;
    // A hit shows that an entry came back, even in a log that does not say so.
    if (kind[row] === CacheEventKind.hit)
      state.taken = Math.max(0, Math.min(state.taken, state.entries.length - 1));
    entries[index] = state.entries[state.taken++] ??= entryCount++;
  });
  return { entries, entryCount };
}
