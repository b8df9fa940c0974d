import { CacheEventKind, type KindOf } from '../../trace/model/kinds.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { CacheSubject, ThreadLog } from '../engine/thread-log.ts';
import type { CacheDescription } from './cache-description.ts';
import type { CacheStore, Lease, Made } from './cache-store.ts';

const NO_BUFFERS: readonly number[] = [];

/** The entries of one key. */
interface Bucket<V> extends CacheSubject {
  /** The next to be taken is last. */
  idle: Entry<V>[];
  /** Idle and out together. */
  count: number;
}

export class Entry<V> implements Lease<V> {
  readonly key: string;
  readonly value: V;
  readonly bufferIds: readonly number[];
  readonly bucket: Bucket<V>;
  older: Entry<V> | null = null;
  newer: Entry<V> | null = null;
  isOut = false;
  /** The cache, and each thread that may still be using the value. It is disposed of when none is left. */
  holders = 1;

  constructor(key: string, { value, bufferIds }: Made<V>, bucket: Bucket<V>) {
    this.key = key;
    this.value = value;
    this.bufferIds = bufferIds;
    this.bucket = bucket;
  }
}

/** The one cache beneath all others: entries by key, in order of use, bounded, with an event for each step. */
export class CacheCore<V> implements CacheStore<V> {
  private readonly name: string;
  private readonly capacity: number;
  private readonly isExclusive: boolean;
  private readonly log: ThreadLog;
  private readonly dispose: (entry: Entry<V>) => void;
  private readonly rankOf: ((value: V) => number) | undefined;
  private readonly buckets = new Map<string, Bucket<V>>();
  private oldest: Entry<V> | null = null;
  private newest: Entry<V> | null = null;
  private idle = 0;
  private outstanding = 0;

  /** Of a key's idle entries, the most recently returned is taken first; or, with `rankOf`, the lowest ranked. */
  constructor(
    description: CacheDescription,
    log: ThreadLog,
    dispose: (entry: Entry<V>) => void = () => {},
    rankOf?: (value: V) => number,
  ) {
    this.name = description.name;
    this.capacity = typeof description.capacity === 'number' ? description.capacity : Infinity;
    this.isExclusive = description.policy === 'exclusive';
    this.log = log;
    this.dispose = dispose;
    this.rankOf = rankOf;
    log.note({ type: 'cache', ...description });
  }

  /** A caller that has just read the clock can pass the time in. */
  find(key: string, timeUs = this.log.nowUs()): Entry<V> | undefined {
    const idle = this.buckets.get(key)?.idle;
    if (idle === undefined || idle.length === 0) return undefined;
    const entry = this.isExclusive ? idle.pop()! : idle[0];
    this.unlink(entry);
    this.putInUse(entry);
    this.log.cacheEvent(entry.bucket, CacheEventKind.hit, timeUs, NaN, '');
    return entry;
  }

  add(key: string, made: Made<V>): Entry<V> {
    let bucket = this.buckets.get(key);
    if (bucket === undefined) {
      bucket = { cache: this.name, key, cacheId: 0, keyId: 0, idle: [], count: 0 };
      this.buckets.set(key, bucket);
    }
    this.log.cacheEvent(bucket, CacheEventKind.miss, made.startUs, made.costUs, made.location);
    const rival = this.isExclusive ? undefined : bucket.idle[0];
    if (rival !== undefined) {
      // Another thread missed the same key and finished first.
      this.dispose(new Entry(key, made, bucket));
      return rival;
    }
    // Counted first, so that evicting another entry of this key leaves the bucket in place.
    bucket.count++;
    while (this.idle > 0 && this.idle + this.outstanding >= this.capacity) this.evictOldest();
    const entry = new Entry(key, made, bucket);
    if (!this.isExclusive) bucket.idle.push(entry);
    this.putInUse(entry);
    return entry;
  }

  /** Completes a miss of the engine's own, whose value holds no engine buffers. */
  addCreated(key: string, create: () => V, location?: string): Entry<V> {
    const { log } = this;
    const startUs = log.nowUs();
    const value = create();
    const costUs = log.nowUs() - startUs;
    location ??= log.sampleLocation(startUs);
    return this.add(key, { value, bufferIds: NO_BUFFERS, startUs, costUs, location });
  }

  giveBack(lease: Lease<V>, timeUs?: number): void {
    const entry = lease as Entry<V>;
    if (!entry?.isOut || this.buckets.get(entry.key) !== entry.bucket) throw notOutError(this.name);
    entry.isOut = false;
    this.outstanding--;
    const { idle } = entry.bucket;
    const place = this.placeOf(entry, idle);
    if (place === idle.length) idle.push(entry);
    else idle.splice(place, 0, entry);
    this.linkAsNewest(entry);
    this.record(entry, CacheEventKind.return, timeUs);
  }

  /** For an entry whose user will never give it back. */
  abandon(entry: Entry<V>): void {
    entry.isOut = false;
    this.outstanding--;
    this.forget(entry, CacheEventKind.removal);
  }

  letGo(entry: Entry<V>): void {
    if (--entry.holders === 0) this.dispose(entry);
  }

  has(key: string): boolean {
    return (this.buckets.get(key)?.idle.length ?? 0) > 0;
  }

  counts(): { idle: number; outstanding: number } {
    return { idle: this.idle, outstanding: this.outstanding };
  }

  evictOldest(): void {
    this.drop(this.oldest!, CacheEventKind.eviction);
  }

  remove(key: string): void {
    const idle = this.buckets.get(key)?.idle ?? [];
    while (idle.length > 0) this.drop(idle[0], CacheEventKind.removal);
  }

  clear(): void {
    while (this.oldest !== null) this.drop(this.oldest, CacheEventKind.removal);
  }

  close(): number {
    this.clear();
    return this.outstanding;
  }

  private putInUse(entry: Entry<V>): void {
    if (!this.isExclusive) return this.linkAsNewest(entry);
    entry.isOut = true;
    this.outstanding++;
  }

  private placeOf({ value }: Entry<V>, idle: Entry<V>[]): number {
    const { rankOf } = this;
    if (rankOf === undefined) return idle.length;
    let [low, high] = [0, idle.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rankOf(idle[middle].value) > rankOf(value)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private drop(entry: Entry<V>, kind: KindOf<typeof CacheEventKind>): void {
    const { idle } = entry.bucket;
    idle.splice(idle.indexOf(entry), 1);
    this.unlink(entry);
    this.forget(entry, kind);
  }

  private forget(entry: Entry<V>, kind: KindOf<typeof CacheEventKind>): void {
    if (--entry.bucket.count === 0) this.buckets.delete(entry.key);
    this.record(entry, kind);
    this.letGo(entry);
  }

  private record({ bucket }: Entry<V>, kind: KindOf<typeof CacheEventKind>, timeUs = this.log.nowUs()): void {
    this.log.cacheEvent(bucket, kind, timeUs, NaN, '');
  }

  private linkAsNewest(entry: Entry<V>): void {
    entry.older = this.newest;
    if (this.newest === null) this.oldest = entry;
    else this.newest.newer = entry;
    this.newest = entry;
    this.idle++;
  }

  private unlink(entry: Entry<V>): void {
    const { older, newer } = entry;
    if (older === null) this.oldest = newer;
    else older.newer = newer;
    if (newer === null) this.newest = older;
    else newer.older = older;
    entry.older = entry.newer = null;
    this.idle--;
  }
}

export function notOutError(cache: string): UserError {
  return new UserError(
    `This entry is not out of cache "${cache}": it is back already, or from another cache.`,
  );
}
