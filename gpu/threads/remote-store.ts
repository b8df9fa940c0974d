import { messageOf, UserError } from '../../trace/model/user-error.ts';
import { notOutError } from '../caches/cache-core.ts';
import type { CacheDescription } from '../caches/cache-description.ts';
import type { CacheStore, Lease, Made } from '../caches/cache-store.ts';
import type { SentLease } from './worker-calls.ts';
import type { WorkerChannel } from './worker-channel.ts';

/** A shared cache from a worker. Each lookup is a round trip to the device thread: the price of sharing. */
export class RemoteStore<V> implements CacheStore<V> {
  private readonly name: string;
  private readonly channel: WorkerChannel;
  private readonly taken = new WeakSet<Lease<V>>();

  constructor(description: CacheDescription, channel: WorkerChannel) {
    this.name = description.name;
    this.channel = channel;
    channel.askNow('openCache', description);
  }

  find(key: string): Lease<V> | undefined {
    const lease = this.channel.askNow('findInCache', this.name, key);
    return lease && this.received(lease);
  }

  add(key: string, made: Made<V>): Lease<V> {
    try {
      return this.received(this.channel.askNow('addToCache', this.name, key, made));
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(`Shared cache "${this.name}" holds only plain data: ${messageOf(error)}`);
    }
  }

  giveBack(lease: Lease<V>): void {
    if (!this.taken.delete(lease)) throw notOutError(this.name);
    this.channel.tell('giveBackToCache', this.name, (lease as SentLease<V>).id);
  }

  has(key: string): boolean {
    return this.channel.askNow('askCache', this.name, 'has', key) as boolean;
  }

  counts(): { idle: number; outstanding: number } {
    return this.channel.askNow('askCache', this.name, 'counts', '') as { idle: number; outstanding: number };
  }

  remove(key: string): void {
    this.channel.askNow('askCache', this.name, 'remove', key);
  }

  clear(): void {
    this.channel.askNow('askCache', this.name, 'clear', '');
  }

  close(): number {
    return this.channel.ring.isClosed
      ? 0
      : (this.channel.askNow('askCache', this.name, 'close', '') as number);
  }

  private received(lease: SentLease<unknown>): Lease<V> {
    this.taken.add(lease as Lease<V>);
    return lease as Lease<V>;
  }
}
