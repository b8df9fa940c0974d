import { CacheEventFlag, CacheEventKind, NO_ROW } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { groupRows, rowsOfKind, rowsWhere } from '../math/rows.ts';
import { sumOf } from '../math/statistics.ts';
import type { CacheStats, LookupCounts } from '../results/caches.ts';
import { Buckets } from '../view/buckets.ts';
import type { TraceView } from '../view/trace-view.ts';
import { varyingKeyParts } from './key-parts.ts';

const LISTED_KEYS = 200;

export function lookupCounts(hits: number, misses: number): LookupCounts {
  return { hits, misses, hitRate: hits + misses === 0 ? null : hits / (hits + misses) };
}

/** A nested event's time is already in its parent's. */
export function costOf({ cacheEvents }: Trace, rows: Int32Array): number | null {
  return sumOf(
    rowsWhere(rows, (row) => (cacheEvents.flags[row] & CacheEventFlag.nested) === 0),
    cacheEvents.costUs,
  );
}

type LookupTables = Pick<CacheStats, 'overTime' | 'byKey' | 'byThread' | 'distinctKeys' | 'varyingKeyParts'>;

export function lookupTablesOf(view: TraceView, lookups: Int32Array): LookupTables {
  const { trace } = view;
  const { cacheEvents, strings, tracks } = trace;
  const countsOf = (rows: Int32Array): LookupCounts => {
    let misses = 0;
    for (let index = 0; index < rows.length; index++)
      if (cacheEvents.kind[rows[index]] === CacheEventKind.miss) misses++;
    return lookupCounts(rows.length - misses, misses);
  };
  const keys = groupRows(lookups, cacheEvents.key, strings.length).map((rows) => ({
    rows,
    counts: countsOf(rows),
  }));
  const keyOf = (rows: Int32Array): string => strings[cacheEvents.key[rows[0]]];
  keys.sort((a, b) => b.counts.misses - a.counts.misses || b.counts.hits - a.counts.hits);
  return {
    distinctKeys: keys.length,
    varyingKeyParts: varyingKeyParts(
      keys.filter(({ counts }) => counts.misses > 0).map(({ rows }) => keyOf(rows)),
    ),
    overTime: overTime(view, lookups),
    byKey: keys.slice(0, LISTED_KEYS).map(({ rows, counts }) => ({
      key: keyOf(rows),
      ...counts,
      missCostUs: costOf(trace, rowsOfKind(rows, cacheEvents.kind, CacheEventKind.miss)),
      firstEvent: rows[0],
    })),
    byThread: groupRows(lookups, cacheEvents.thread, tracks.count).map((rows) => {
      const track = cacheEvents.thread[rows[0]];
      const isKnown = track !== NO_ROW;
      return {
        thread: isKnown ? strings[tracks.name[track]] : 'unknown',
        track: isKnown ? track : null,
        ...countsOf(rows),
        firstEvent: rows[0],
      };
    }),
  };
}

function overTime({ trace, window }: TraceView, lookups: Int32Array): CacheStats['overTime'] {
  const { timeUs, kind, count } = trace.cacheEvents;
  const isTimed = window !== null && !lookups.some((row) => Number.isNaN(timeUs[row]));
  const buckets = new Buckets(
    isTimed
      ? { axis: 'time', start: window.startUs, end: window.endUs }
      : { axis: 'lookups', start: 0, end: count },
  );
  const hits = new Int32Array(buckets.count);
  const misses = new Int32Array(buckets.count);
  for (let index = 0; index < lookups.length; index++) {
    const row = lookups[index];
    (kind[row] === CacheEventKind.hit ? hits : misses)[buckets.indexOf(isTimed ? timeUs[row] : row)]++;
  }
  return buckets.series((bucket) => lookupCounts(hits[bucket], misses[bucket]));
}
