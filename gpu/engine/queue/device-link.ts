import { CommandKind, kindNames } from '../../../trace/model/kinds.ts';
import { UserError } from '../../../trace/model/user-error.ts';
import type { CacheDescription } from '../../caches/cache-description.ts';
import { type SharedAccess, SharedCaches } from '../../caches/shared-caches.ts';
import type { CommandEvent } from '../events.ts';
import type { EngineBuffer, EngineStats, Kernel, KernelSource } from '../handles.ts';
import type { EngineFacts } from '../options.ts';
import type { Call, Connection, QueueLink } from '../queue-link.ts';
import { bindableBytes, type Request } from '../request.ts';
import type { DeviceLog } from './device-log.ts';
import type { DeviceQueue } from './device-queue.ts';
import { Waits } from './waits.ts';

const CALL_NAMES: string[] = kindNames(CommandKind);
CALL_NAMES[CommandKind.kernel] = 'run';
CALL_NAMES[CommandKind.upload] = 'write';
CALL_NAMES[CommandKind.readback] = 'read';

/** The other threads, as the device thread's own calls see them. */
export interface Workers {
  /** Serves everything that they have sent, so that a call here comes after any call that led to it. */
  catchUp(): void;
  connect(name: string): Connection;
  tellRemoval(cache: string, key: string): void;
  disconnectAll(): void;
}

/** The queue's calls on the device thread. Workers' calls arrive here too, out of their rings. */
export class DeviceLink implements QueueLink {
  readonly facts: EngineFacts;
  readonly log: DeviceLog;
  readonly queue: DeviceQueue;
  onRemoval: QueueLink['onRemoval'] = () => {};
  private readonly waits: Waits;
  private readonly sharedCaches: SharedCaches;
  private readonly workers: Workers;
  private readonly onClosed: () => void;

  constructor(queue: DeviceQueue, workersOf: (link: DeviceLink) => Workers, onClosed: () => void) {
    this.facts = queue.context.facts;
    this.log = queue.context.log;
    this.queue = queue;
    this.waits = new Waits(queue);
    this.sharedCaches = new SharedCaches(
      this.log,
      (id) => queue.resources.buffers.release(id),
      () => this.log.isServingWorker,
    );
    this.workers = workersOf(this);
    this.onClosed = onClosed;
  }

  createBuffer(buffer: EngineBuffer, zeroed: boolean, timeUs?: number): void {
    this.queue.resources.buffers.create(buffer, zeroed, timeUs);
  }

  releaseBuffer(id: number, timeUs?: number): void {
    this.workers.catchUp();
    this.queue.resources.buffers.release(id, timeUs);
  }

  /** The device thread ends only with the engine, which frees everything. */
  bindToThread(): void {}

  compile(source: KernelSource, location: string): Kernel {
    return this.queue.resources.pipelines.compile(source, location);
  }

  /** A worker gives `endUs`, since its call ended before the command got here. */
  enqueue(request: Request, event: CommandEvent, endUs?: number, staging: GPUBuffer | null = null): void {
    const { log } = this;
    this.workers.catchUp();
    const launch = log.openCall(CALL_NAMES[request.kind], request.startUs);
    try {
      this.queue.enqueue(request, event, launch, staging);
    } finally {
      log.closeCall(endUs ?? log.nowUs());
    }
    if (this.queue.broken === null) this.queue.times?.keepUp(request.startUs);
  }

  read(request: Request, event: CommandEvent, endUs?: number): Promise<ArrayBuffer> {
    const { readbackPool } = this.queue.resources;
    const { name, bytes, location } = request;
    const staging = readbackPool.take(bindableBytes(bytes));
    try {
      this.enqueue(request, event, endUs, staging.value.buffer);
    } catch (error) {
      readbackPool.giveBack(staging);
      throw error;
    }
    const call = { name: `wait for ${name}`, startUs: endUs ?? this.log.nowUs(), location };
    return this.waits.forContents(event, staging, bytes, call);
  }

  addUserEvent(event: CommandEvent): void {
    this.queue.addUserEvent(event);
  }

  settleUserEvent(event: CommandEvent, error: Error | null): void {
    // The program made this failure itself, so there is nothing to tell it.
    if (error !== null) this.queue.failures.markSeen(error);
    this.queue.settleUserEvent(event, error);
  }

  flush(): void {
    this.workers.catchUp();
    this.queue.flush();
  }

  wait(events: readonly CommandEvent[], call: Call): Promise<void> {
    return this.waits.forEvents(events, call);
  }

  finish(call: Call): Promise<void> {
    this.workers.catchUp();
    return this.waits.forAll(call);
  }

  ready(call: Call): Promise<void> {
    return this.waits.forRoom(call);
  }

  releaseIdleMemory(): void {
    this.queue.resources.releaseIdleMemory();
  }

  stats(): EngineStats {
    this.workers.catchUp();
    return this.queue.stats();
  }

  openSharedCache<V>(description: CacheDescription, dispose?: (value: V) => void): SharedAccess<V> {
    return this.sharedCaches.open(description, dispose);
  }

  removeInAllThreads(cache: string, key: string): void {
    this.workers.tellRemoval(cache, key);
  }

  /** So that a shared cache shows what a worker gave back before it reported to this thread. */
  receive(): void {
    this.workers.catchUp();
  }

  share(name: string): Connection {
    return this.workers.connect(name);
  }

  async close(call: Call): Promise<void> {
    const { queue } = this;
    this.workers.disconnectAll();
    queue.failUserEvents(new UserError('A user event was never completed, so its dependants did not run.'));
    try {
      await this.waits.forAll(call);
    } finally {
      await this.waits.forReads();
      this.sharedCaches.closeAll();
      await queue.destroy();
      this.onClosed();
    }
  }
}
