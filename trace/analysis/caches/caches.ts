import { CacheEventKind } from '../../model/kinds.ts';
import type { NoteOf } from '../../model/notes.ts';
import { allRows, groupRows, rowsOfKind, rowsWhere } from '../math/rows.ts';
import type { CacheStats } from '../results/caches.ts';
import { includesTime, type TraceView } from '../view/trace-view.ts';
import { costOf, lookupCounts, lookupTablesOf } from './lookup-tables.ts';
import { COLD, entriesOf, type Reuses, reusesOf } from './reuses.ts';
import { whatIfOf } from './what-if.ts';

/** A cache's figures, with the rows of `trace.cacheEvents` behind them. */
export interface CacheAnalysis {
  stats: CacheStats;
  lookups: Int32Array;
  /** Misses of an entry that the cache had not held before, and of one that it had. */
  coldMisses: Int32Array;
  repeatMisses: Int32Array;
}

/** Each cache is replayed from its start, so a range is judged with what the cache held by then. */
export function cachesOf(view: TraceView): CacheAnalysis[] {
  const { cacheEvents, strings, caches } = view.trace;
  const isCounted = new Uint8Array(cacheEvents.count);
  for (let row = 0; row < cacheEvents.count; row++)
    if (includesTime(view, cacheEvents.timeUs[row])) isCounted[row] = 1;
  const isRepeat = new Uint8Array(cacheEvents.count);
  return groupRows(allRows(cacheEvents.count), cacheEvents.cache, strings.length).map((events) => {
    const name = strings[cacheEvents.cache[events[0]]];
    const note = caches.find((cache) => cache.name === name);
    const unstated = { name, capacity: null, policy: 'lru', perThread: false, holds: 'other' } as const;
    return analyzeCache(view, note ?? unstated, events, isCounted, isRepeat);
  });
}

function analyzeCache(
  view: TraceView,
  note: NoteOf<'cache'>,
  events: Int32Array,
  isCounted: Uint8Array,
  isRepeat: Uint8Array,
): CacheAnalysis {
  const { trace } = view;
  const { kind } = trace.cacheEvents;
  const parts = replay(view, note, events);
  for (const { rows, previous } of parts) {
    for (let index = 0; index < rows.length; index++) if (previous[index] !== COLD) isRepeat[rows[index]] = 1;
  }
  const counted = view.scope === null ? events : rowsWhere(events, (row) => isCounted[row] === 1);
  const lookups = rowsOfKind(counted, kind, CacheEventKind.hit, CacheEventKind.miss);
  const misses = rowsOfKind(lookups, kind, CacheEventKind.miss);
  const coldMisses = rowsOfKind(misses, isRepeat, 0);
  const repeatMisses = rowsOfKind(misses, isRepeat, 1);
  const evictions = rowsOfKind(counted, kind, CacheEventKind.eviction).length;
  // A source that states no capacity and shows no eviction or return may just not log them.
  const logsEvictions = note.capacity !== null || note.policy !== 'lru' || evictions > 0;
  const stats: CacheStats = {
    ...note,
    ...lookupCounts(lookups.length - misses.length, misses.length),
    evictions: logsEvictions ? evictions : null,
    entries: logsEvictions && note.policy !== 'none' ? mostEntries(view, events) : null,
    coldMisses: coldMisses.length,
    capacityMisses: repeatMisses.length,
    missCostUs: costOf(trace, misses),
    capacityMissCostUs: costOf(trace, repeatMisses),
    ...whatIfOf(trace, parts, note, isCounted),
    ...lookupTablesOf(view, lookups),
  };
  return { stats, lookups, coldMisses, repeatMisses };
}

function replay({ trace }: TraceView, note: NoteOf<'cache'>, events: Int32Array): Reuses[] {
  let lastUse = new Int32Array(0);
  const parts = note.perThread ? groupRows(events, trace.cacheEvents.thread, trace.tracks.count) : [events];
  return parts.map((part) => {
    const { entries, entryCount } = entriesOf(trace, part, note.policy === 'exclusive');
    if (lastUse.length < entryCount) lastUse = new Int32Array(entryCount).fill(COLD);
    return reusesOf(trace, part, entries, lastUse);
  });
}

function mostEntries({ trace, window }: TraceView, events: Int32Array): number {
  const { kind, timeUs } = trace.cacheEvents;
  let entries = 0;
  let most = 0;
  for (let index = 0; index < events.length; index++) {
    const row = events[index];
    if (window !== null && timeUs[row] > window.endUs) continue;
    if (kind[row] === CacheEventKind.miss) entries++;
    else if (kind[row] === CacheEventKind.eviction || kind[row] === CacheEventKind.removal) entries--;
    if (kind[row] === CacheEventKind.miss && entries > most) most = entries;
  }
  return most;
}
