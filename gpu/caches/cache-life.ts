import { UserError } from '../../trace/model/user-error.ts';
import type { CacheDescription } from './cache-description.ts';
import type { CacheStore, Lease, Made } from './cache-store.ts';

/** What a cache needs of the thread that it is open on. */
export interface CacheHost {
  /** Runs a miss's `create`, timing it and noting the buffers that it makes. */
  make<V>(create: () => V, isThreadLocal: boolean): Made<V>;
  /** Applies what other threads have removed. */
  catchUp(): void;
  removeInAllThreads(cache: string, key: string): void;
  /** Returns the error to report if entries were still out. */
  closed(cache: string, outstanding: number): Error | null;
}

/** What the public caches share: a store, and a count of users that decides how long it lives. */
export abstract class CacheLife<V> {
  readonly name: string;
  protected readonly isThreadLocal: boolean;
  protected readonly host: CacheHost;
  private readonly store: CacheStore<V>;
  private users = 1;

  constructor({ name, perThread }: CacheDescription, store: CacheStore<V>, host: CacheHost) {
    this.name = name;
    this.isThreadLocal = perThread;
    this.store = store;
    this.host = host;
  }

  /** Entries that a lookup could find now. */
  get size(): number {
    return this.open().counts().idle;
  }

  /** Empties it: for this thread alone, unless it is shared. */
  clear(): void {
    this.open().clear();
  }

  /** Keeps the cache alive until one more `release`. */
  retain(): this {
    this.open();
    this.users++;
    return this;
  }

  /** The last release closes the cache, and throws if entries are still out. */
  release(): void {
    if (this.users === 0 || --this.users > 0) return;
    const fault = this.host.closed(this.name, this.store.close());
    if (fault !== null) throw fault;
  }

  /** Closes it whatever its count of users, as the end of its engine or thread does. */
  close(): void {
    this.users = Math.min(this.users, 1);
    this.release();
  }

  protected open(): CacheStore<V> {
    if (this.users === 0) throw new UserError(`Cache "${this.name}" is closed.`);
    this.host.catchUp();
    return this.store;
  }

  protected findOrAdd(key: string, create: () => V): Lease<V> {
    const store = this.open();
    return store.find(key) ?? store.add(key, this.host.make(create, this.isThreadLocal));
  }
}
