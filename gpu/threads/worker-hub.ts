import { MessageChannel } from 'node:worker_threads';
import type { Connection } from '../engine/queue-link.ts';
import type { DeviceLink, Workers } from '../engine/queue/device-link.ts';
import type { Invitation } from './messages.ts';
import { HubSlot, newRing, RingSlot } from './ring.ts';
import { ServedWorker } from './served-worker.ts';

/**
 * Drains the workers' rings, merged by ticket. A call that ended before another began, on any thread, has the
 * lower ticket and was in its ring by then, so it is served first and no dependency is lost. A ticket whose
 * message is missing belongs to a call still under way, or to a dead worker, and nothing waits for it.
 */
export class WorkerHub implements Workers {
  private readonly link: DeviceLink;
  private readonly memory = new SharedArrayBuffer(8);
  private readonly counters = new Int32Array(this.memory);
  private workers: ServedWorker[] = [];
  private connected = 0;
  private seenWrites = 0;
  /** Whole messages were left in an inbox, because their tickets were too new. */
  private hasLeftovers = false;
  private isServing = false;
  private state: 'asleep' | 'polling' | 'waitingForRoom' = 'asleep';

  constructor(link: DeviceLink) {
    this.link = link;
    link.queue.progressListeners.add(() => {
      for (const worker of this.workers) worker.report();
      if (this.state === 'waitingForRoom' && link.queue.hasRoom) this.pollSoon();
    });
  }

  connect(name: string): Connection {
    const { link } = this;
    const { port1: port, port2: workerPort } = new MessageChannel();
    const ring = newRing();
    const number = ++this.connected;
    const worker = new ServedWorker(link, String(name) || `Worker ${number}`, ring, port, (cache, key) =>
      this.tellRemoval(cache, key, worker),
    );
    Atomics.store(worker.ring.header, RingSlot.readerSleeps, 1);
    const originMs = performance.timeOrigin + performance.now() - link.log.nowUs() / 1000;
    port.postMessage({ ring, hub: this.memory, facts: link.facts, originMs } satisfies Invitation);
    port.on('message', () => this.state === 'asleep' && this.pollSoon());
    const disconnect = (): void => this.disconnect([worker]);
    // The port closes however the worker ends.
    port.on('close', disconnect);
    port.unref();
    this.workers = [...this.workers, worker];
    return { port: workerPort, disconnect };
  }

  catchUp(): void {
    if (this.workers.length > 0 && !this.isServing && this.hasNews) this.serve();
  }

  tellRemoval(cache: string, key: string, except?: ServedWorker): void {
    for (const worker of this.workers) if (worker !== except) worker.post({ type: 'removal', cache, key });
  }

  disconnectAll(): void {
    this.disconnect(this.workers);
  }

  private get hasNews(): boolean {
    return this.hasLeftovers || Atomics.load(this.counters, HubSlot.writes) !== this.seenWrites;
  }

  private disconnect(leaving: ServedWorker[]): void {
    const connected = leaving.filter((worker) => this.workers.includes(worker));
    if (connected.length === 0) return;
    this.catchUp();
    this.workers = this.workers.filter((worker) => !connected.includes(worker));
    this.whileServing(() => connected.forEach((worker) => worker.disconnect()));
  }

  private pollSoon(): void {
    this.state = 'polling';
    setImmediate(() => this.poll());
  }

  /** While the device is behind, the rings are left to fill, and that makes the workers wait. */
  private poll(): void {
    if (!this.link.queue.hasRoom) {
      this.state = 'waitingForRoom';
      return;
    }
    if (!this.hasNews) {
      for (const { ring } of this.workers) Atomics.store(ring.header, RingSlot.readerSleeps, 1);
      this.state = 'asleep';
      // A write may have come just before its writer could see the flag.
      if (!this.hasNews) return;
    }
    this.pollSoon();
    this.link.queue.stayAwake();
    this.serve();
  }

  private serve(): void {
    const { workers, counters } = this;
    this.seenWrites = Atomics.load(counters, HubSlot.writes);
    const firstTooNew = Atomics.load(counters, HubSlot.ticket);
    for (const { ring } of workers) ring.pull();
    this.whileServing(() => {
      for (
        let next = earliest(workers, firstTooNew);
        next !== undefined;
        next = earliest(workers, firstTooNew)
      ) {
        next.serveNext();
      }
    });
    this.hasLeftovers = workers.some(({ ring }) => !Number.isNaN(ring.nextTicket));
  }

  private whileServing(work: () => void): void {
    this.isServing = true;
    try {
      work();
    } finally {
      this.isServing = false;
      this.link.log.serveHome();
    }
  }
}

function earliest(workers: ServedWorker[], firstTooNew: number): ServedWorker | undefined {
  let found: ServedWorker | undefined;
  let greatestAge = 0;
  for (const worker of workers) {
    // Tickets wrap around, and a missing one (NaN) comes out as 0.
    const age = (firstTooNew - worker.ring.nextTicket) | 0;
    if (age > greatestAge) {
      found = worker;
      greatestAge = age;
    }
  }
  return found;
}
