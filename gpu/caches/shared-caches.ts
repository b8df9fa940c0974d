import type { ThreadLog } from '../engine/thread-log.ts';
import { CacheCore, type Entry, notOutError } from './cache-core.ts';
import { type CacheDescription, checkSameKind } from './cache-description.ts';
import type { CacheStore, Lease, Made } from './cache-store.ts';

interface SharedCache<V> {
  description: CacheDescription;
  core: CacheCore<V>;
  /** Only the device thread's function can be called where the entries are. */
  dispose?: (value: V) => void;
  threads: number;
}

/** The caches that all threads share. They live on the device thread, which serves one lookup at a time. */
export class SharedCaches {
  private readonly byName = new Map<string, SharedCache<unknown>>();
  private readonly log: ThreadLog;
  private readonly releaseBuffer: (id: number) => void;
  private readonly isServingWorker: () => boolean;

  constructor(log: ThreadLog, releaseBuffer: (id: number) => void, isServingWorker: () => boolean) {
    this.isServingWorker = isServingWorker;
    this.log = log;
    this.releaseBuffer = releaseBuffer;
  }

  open<V>(description: CacheDescription, dispose?: (value: V) => void): SharedAccess<V> {
    const cache = (this.byName.get(description.name) ?? this.create(description)) as SharedCache<V>;
    checkSameKind(cache.description, description);
    cache.dispose ??= dispose;
    cache.threads++;
    return new SharedAccess(cache, () => this.byName.delete(description.name));
  }

  closeAll(): void {
    for (const { core } of this.byName.values()) core.close();
  }

  private create(description: CacheDescription): SharedCache<unknown> {
    const core = new CacheCore(description, this.log, ({ value, bufferIds }) => {
      const free = (): void => {
        cache.dispose?.(value);
        for (const id of bufferIds) this.releaseBuffer(id);
      };
      // Workers are served in the middle of the device thread's own calls, which the program must not re-enter.
      if (cache.dispose !== undefined && this.isServingWorker()) queueMicrotask(free);
      else free();
    });
    const cache: SharedCache<unknown> = { description, core, threads: 0 };
    this.byName.set(description.name, cache);
    return cache;
  }
}

/** One thread's use of a shared cache. */
export class SharedAccess<V> implements CacheStore<V> {
  private readonly cache: SharedCache<V>;
  private readonly core: CacheCore<V>;
  private readonly onLastClose: () => void;
  private readonly taken = new Set<Entry<V>>();
  /** What this thread last got. Another thread may evict it, but must not free it under this one. */
  private inUse: Entry<V> | undefined;

  constructor(cache: SharedCache<V>, onLastClose: () => void) {
    this.cache = cache;
    this.core = cache.core;
    this.onLastClose = onLastClose;
  }

  find(key: string): Entry<V> | undefined {
    return this.hold(this.core.find(key));
  }

  add(key: string, made: Made<V>): Entry<V> {
    return this.hold(this.core.add(key, made));
  }

  giveBack(lease: Lease<V>): void {
    if (!this.taken.delete(lease as Entry<V>)) throw notOutError(this.cache.description.name);
    this.core.giveBack(lease);
  }

  has(key: string): boolean {
    return this.core.has(key);
  }

  counts(): { idle: number; outstanding: number } {
    return this.core.counts();
  }

  remove(key: string): void {
    this.hold(undefined);
    this.core.remove(key);
  }

  clear(): void {
    this.hold(undefined);
    this.core.clear();
  }

  close(): number {
    const outstanding = this.leave();
    if (this.cache.threads === 0) {
      this.core.close();
      this.onLastClose();
    }
    return outstanding;
  }

  /** For a thread that ends: the entries stay for threads to come. Returns how many it still had out. */
  leave(): number {
    const outstanding = this.taken.size;
    for (const entry of this.taken) this.core.abandon(entry);
    this.taken.clear();
    this.hold(undefined);
    this.cache.threads--;
    return outstanding;
  }

  private hold<E extends Entry<V> | undefined>(entry: E): E {
    const previous = this.inUse;
    this.inUse = entry?.isOut ? undefined : entry;
    if (entry?.isOut) this.taken.add(entry);
    else if (entry !== undefined) entry.holders++;
    if (previous !== undefined) this.core.letGo(previous);
    return entry;
  }
}
