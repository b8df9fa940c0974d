import type { MessagePort } from 'node:worker_threads';
import type { Note } from '../../trace/model/notes.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { Entry } from '../caches/cache-core.ts';
import type { CacheDescription } from '../caches/cache-description.ts';
import type { Lease, Made } from '../caches/cache-store.ts';
import type { SharedAccess } from '../caches/shared-caches.ts';
import { HostEvent } from '../engine/events.ts';
import type { EngineStats, Kernel, KernelSource } from '../engine/handles.ts';
import type { Call } from '../engine/queue-link.ts';
import type { DeviceLink } from '../engine/queue/device-link.ts';
import { receivedError, type SentError } from './messages.ts';
import type { ServedEvents } from './served-events.ts';

/** An entry of a shared cache as it crosses to a worker. `id` gives it back. */
export interface SentLease<V> extends Lease<V> {
  id: number;
}

/** What a worker can ask of the device thread, apart from its frequent messages. It holds what the worker holds. */
export class WorkerCalls {
  private readonly link: DeviceLink;
  private readonly events: ServedEvents;
  private readonly tellOthers: (cache: string, key: string) => void;
  private readonly threadBuffers = new Set<number>();
  private readonly caches = new Map<string, SharedAccess<unknown>>();
  private readonly leases = new Map<number, Lease<unknown>>();
  private lastLeaseId = 0;

  constructor(link: DeviceLink, events: ServedEvents, tellOthers: (cache: string, key: string) => void) {
    this.link = link;
    this.events = events;
    this.tellOthers = tellOthers;
  }

  note(note: Note): void {
    this.link.log.note(note);
  }

  bindToThread(bufferIds: number[]): void {
    for (const id of bufferIds) this.threadBuffers.add(id);
  }

  releaseBuffer(id: number): void {
    this.threadBuffers.delete(id);
    this.link.releaseBuffer(id);
  }

  compile(source: KernelSource, location: string): Kernel {
    return this.link.compile(source, location);
  }

  addUserEvent(sequence: number): void {
    this.link.addUserEvent(this.events.add(sequence, HostEvent));
  }

  settleUserEvent(sequence: number, row: number, error: SentError | null): void {
    this.link.settleUserEvent(this.events.find(sequence, row), error && receivedError(error));
  }

  forget(sequences: number[]): void {
    this.events.forget(sequences);
  }

  flush(): void {
    this.link.flush();
  }

  wait(events: [sequence: number, row: number][], call: Call): Promise<void> {
    return this.link.wait(
      events.map(([sequence, row]) => this.events.find(sequence, row)),
      call,
    );
  }

  finish(call: Call): Promise<void> {
    return this.link.finish(call);
  }

  releaseIdleMemory(): void {
    this.link.releaseIdleMemory();
  }

  stats(): EngineStats {
    return this.link.stats();
  }

  share(name: string): MessagePort {
    return this.link.share(name).port;
  }

  removeInAllThreads(cache: string, key: string): void {
    this.link.onRemoval(cache, key);
    this.tellOthers(cache, key);
  }

  openCache(description: CacheDescription): void {
    this.caches.set(description.name, this.link.openSharedCache(description));
  }

  findInCache(name: string, key: string): SentLease<unknown> | undefined {
    const lease = this.caches.get(name)!.find(key);
    return lease && this.lend(lease);
  }

  addToCache(name: string, key: string, made: Made<unknown>): SentLease<unknown> {
    return this.lend(this.caches.get(name)!.add(key, made));
  }

  giveBackToCache(name: string, id: number): void {
    this.caches.get(name)!.giveBack(this.leases.get(id)!);
    this.leases.delete(id);
  }

  askCache(name: string, method: 'has' | 'counts' | 'remove' | 'clear' | 'close', key: string): unknown {
    const cache = this.caches.get(name)!;
    if (method === 'close') this.caches.delete(name);
    return cache[method](key);
  }

  /** Lets go of all that the worker held, so that no other thread is left waiting for it. */
  leave(): void {
    const { link } = this;
    const error = new UserError(
      'A worker ended without completing its user event, so the dependants did not run.',
    );
    for (const event of this.events.unsetUserEvents()) link.queue.settleUserEvent(event, error);
    for (const id of this.threadBuffers) this.releaseBuffer(id);
    for (const [name, cache] of this.caches) {
      const outstanding = cache.leave();
      if (outstanding === 0) continue;
      const message = `A worker ended with ${outstanding} of the entries of cache "${name}" not given back.`;
      link.log.note({ type: 'error', timeUs: link.log.nowUs(), message, location: null });
    }
    this.caches.clear();
  }

  /** For `close` on a worker: waits for its own commands, and no others. */
  close(call: Call): Promise<void> {
    const unfinished = this.events.unfinishedCommands();
    this.leave();
    return this.link.wait(unfinished, call);
  }

  private lend(lease: Entry<unknown>): SentLease<unknown> {
    const id = ++this.lastLeaseId;
    if (lease.isOut) this.leases.set(id, lease);
    return { key: lease.key, value: lease.value, id };
  }
}
