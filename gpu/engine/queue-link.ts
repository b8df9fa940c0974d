import type { MessagePort } from 'node:worker_threads';
import type { CacheDescription } from '../caches/cache-description.ts';
import type { CacheStore } from '../caches/cache-store.ts';
import type { CommandEvent } from './events.ts';
import type { EngineBuffer, EngineStats, Kernel, KernelSource } from './handles.ts';
import type { EngineFacts } from './options.ts';
import type { Request } from './request.ts';
import type { ThreadLog } from './thread-log.ts';

/** The API call that a wait is recorded as. */
export interface Call {
  name: string;
  startUs: number;
  location: string;
}

/** The way in for one more thread. */
export interface Connection {
  port: MessagePort;
  /** Says that the thread has ended, sooner than its port's closing would. */
  disconnect(): void;
}

/** A thread's way to the queue: direct on the device thread, through a ring on a worker. */
export interface QueueLink {
  readonly facts: EngineFacts;
  readonly log: ThreadLog;
  /** Told when any thread removes a key from a thread-local cache. */
  onRemoval: (cache: string, key: string) => void;

  /** `timeUs` is the call's start. A reading of the clock is a good part of what these cost. */
  createBuffer(buffer: EngineBuffer, zeroed: boolean, timeUs: number): void;
  releaseBuffer(id: number, timeUs?: number): void;
  /** These buffers go when this thread ends. */
  bindToThread(bufferIds: number[]): void;
  compile(source: KernelSource, location: string): Kernel;

  enqueue(request: Request, event: CommandEvent): void;
  read(request: Request, event: CommandEvent): Promise<ArrayBuffer>;
  addUserEvent(event: CommandEvent): void;
  settleUserEvent(event: CommandEvent, error: Error | null): void;

  flush(): void;
  wait(events: readonly CommandEvent[], call: Call): Promise<void>;
  finish(call: Call): Promise<void>;
  ready(call: Call): Promise<void>;
  releaseIdleMemory(): void;
  stats(): EngineStats;

  openSharedCache<V>(description: CacheDescription, dispose?: (value: V) => void): CacheStore<V>;
  removeInAllThreads(cache: string, key: string): void;
  /** Takes in what other threads have told this one. It takes no lock. */
  receive(): void;

  share(name: string): Connection;
  close(call: Call): Promise<void>;
}
