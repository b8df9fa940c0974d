import { UserError } from '../../trace/model/user-error.ts';
import { checkOptions } from '../engine/check-options.ts';
import type { EngineBuffer } from '../engine/handles.ts';
import type { QueueLink } from '../engine/queue-link.ts';
import { wordAligned } from '../engine/request.ts';
import { Cache } from './cache.ts';
import {
  type CacheDescription,
  type CacheOptions,
  checkSameKind,
  describeCache,
} from './cache-description.ts';
import { CacheCore } from './cache-core.ts';
import type { CacheHost, CacheLife } from './cache-life.ts';
import type { CacheStore, Made } from './cache-store.ts';
import { DEFAULT_TAKE_AND_RETURN_CAPACITY, TakeAndReturnCache } from './take-and-return-cache.ts';

const SCRATCH_CACHE = 'thread scratch';
/** The recording knows a cache by its name alone. */
const ENGINE_CACHES = [SCRATCH_CACHE, 'pipelines', 'bind groups', 'buffer pool', 'readback buffers'];
const CACHE_OPTIONS = ['name', 'capacity', 'dispose', 'holds', 'shared'];

function checkCacheOptions<V>(options: CacheOptions<V>): void {
  checkOptions('A cache', options, CACHE_OPTIONS);
  if (ENGINE_CACHES.includes(options.name))
    throw new UserError(`The engine has a cache named "${options.name}" itself. Choose another name.`);
}

interface OpenCache {
  description: CacheDescription;
  cache: CacheLife<unknown>;
  store: CacheStore<unknown>;
}

/** The caches that one thread has open on an engine. */
export class ThreadCaches implements CacheHost {
  private readonly link: QueueLink;
  private readonly byName = new Map<string, OpenCache>();
  private scratchCache: Cache<EngineBuffer> | undefined;
  private readonly scratchBytes = new Map<string, number>();
  /** Applied only between uses, so that a value never goes while its thread is working with it. */
  private removals: [cache: string, key: string][] = [];
  /** The buffers made so far by the innermost `create` that is running. */
  private created: number[] | null = null;

  constructor(link: QueueLink) {
    this.link = link;
    link.onRemoval = (cache, key) => {
      if (this.removals.push([cache, key]) === 1) setImmediate(() => this.catchUp());
    };
  }

  cache<V>(options: CacheOptions<V>, isShared: boolean): Cache<V> {
    checkCacheOptions(options);
    return this.lruCache(options, isShared);
  }

  takeAndReturnCache<V>(options: CacheOptions<V>, isShared: boolean): TakeAndReturnCache<V> {
    checkCacheOptions(options);
    const description = describeCache(options, 'exclusive', isShared, DEFAULT_TAKE_AND_RETURN_CAPACITY);
    return this.open(description, options, (store) => new TakeAndReturnCache(description, store, this));
  }

  scratch(bytes: number, slot: string, create: (bytes: number) => EngineBuffer): EngineBuffer {
    const cache = (this.scratchCache ??= this.lruCache({ name: SCRATCH_CACHE, holds: 'buffers' }, false));
    const had = this.scratchBytes.get(slot) ?? 0;
    // Growing by half keeps a slowly rising need from missing every time, but a kernel must still bind all of it.
    const grown = Math.min(wordAligned(1.5 * had), this.link.facts.limits.maxStorageBufferBindingSize);
    const size = bytes <= had ? had : Math.max(bytes, grown);
    if (size !== had) this.byName.get(SCRATCH_CACHE)!.store.remove(`${slot} ${had} B`.trim());
    const buffer = cache.getOrAdd(`${slot} ${size} B`.trim(), () => create(size));
    this.scratchBytes.set(slot, size);
    return buffer;
  }

  noteCreated(buffer: EngineBuffer): void {
    this.created?.push(buffer.id);
  }

  /** Returns the first fault, since the engine must go on closing. */
  closeAll(): Error | null {
    let fault: Error | null = null;
    for (const { cache } of this.byName.values()) {
      try {
        cache.close();
      } catch (error) {
        fault ??= error as Error;
      }
    }
    return fault;
  }

  make<V>(create: () => V, isThreadLocal: boolean): Made<V> {
    const { link, created: outer } = this;
    const bufferIds: number[] = (this.created = []);
    const startUs = link.log.nowUs();
    try {
      const value = create();
      const costUs = link.log.nowUs() - startUs;
      if (isThreadLocal && bufferIds.length > 0) link.bindToThread(bufferIds);
      return { value, bufferIds, startUs, costUs, location: link.log.sampleLocation(startUs) };
    } catch (error) {
      for (const id of bufferIds) link.releaseBuffer(id);
      throw error;
    } finally {
      this.created = outer;
    }
  }

  catchUp(): void {
    this.link.receive();
    if (this.removals.length === 0) return;
    const { removals } = this;
    this.removals = [];
    for (const [name, key] of removals) {
      const open = this.byName.get(name);
      if (open?.description.perThread) open.store.remove(key);
    }
  }

  removeInAllThreads(cache: string, key: string): void {
    this.link.removeInAllThreads(cache, key);
  }

  closed(cache: string, outstanding: number): Error | null {
    this.byName.delete(cache);
    if (outstanding === 0) return null;
    const { log } = this.link;
    const message = `Cache "${cache}" was closed with ${outstanding} of its entries taken and not given back.`;
    const timeUs = log.nowUs();
    log.note({ type: 'error', timeUs, message, location: log.sampleLocation(timeUs) || null });
    return new UserError(message);
  }

  private lruCache<V>(options: CacheOptions<V>, isShared: boolean): Cache<V> {
    const description = describeCache(options, 'lru', isShared);
    return this.open(description, options, (store) => new Cache(description, store, this));
  }

  private open<V, C extends CacheLife<V>>(
    description: CacheDescription,
    { dispose }: CacheOptions<V>,
    wrap: (store: CacheStore<V>) => C,
  ): C {
    const { link } = this;
    const existing = this.byName.get(description.name);
    if (existing !== undefined) {
      checkSameKind(existing.description, description);
      return existing.cache.retain() as C;
    }
    const store = description.perThread
      ? new CacheCore<V>(description, link.log, ({ value, bufferIds }) => {
          dispose?.(value);
          for (const id of bufferIds) link.releaseBuffer(id);
        })
      : link.openSharedCache(description, dispose);
    const cache = wrap(store);
    this.byName.set(description.name, { description, cache, store } as OpenCache);
    return cache;
  }
}
