import { messageOf, UserError } from '../../../trace/model/user-error.ts';
import { MAP_MODE_READ } from '../../device/buffer-usage.ts';
import type { CommandEvent } from '../events.ts';
import type { Call } from '../queue-link.ts';
import { wordAligned } from '../request.ts';
import type { Allocation } from './buffer-pool.ts';
import type { DeviceQueue } from './device-queue.ts';

/** The ways in which a thread waits for the queue. Each is recorded on the track of the thread that asked. */
export class Waits {
  private readonly queue: DeviceQueue;
  private readonly reads = new Set<Promise<unknown>>();

  constructor(queue: DeviceQueue) {
    this.queue = queue;
  }

  async forEvents(events: readonly CommandEvent[], call: Call): Promise<void> {
    await this.recorded(call, events, () => {});
    this.throwFailureOf(events);
  }

  async forAll(call: Call): Promise<void> {
    this.queue.flush();
    await this.recorded(call, this.queue.frontier(), () => {});
    this.queue.failures.throwUnseen();
  }

  async forRoom(call: Call): Promise<void> {
    const { queue } = this;
    if (queue.hasRoom) return;
    const { log } = queue.context;
    const { track, lastCommand } = log;
    await this.until(() => queue.hasRoom);
    log.waited(track, call, lastCommand, []);
  }

  /** Takes over `staging`, which the event's readback fills. */
  forContents(event: CommandEvent, staging: Allocation, bytes: number, call: Call): Promise<ArrayBuffer> {
    const read = this.recorded(call, [event], () => {
      this.throwFailureOf([event]);
      return this.contentsOf(staging.value.buffer, bytes);
    });
    const ended = read
      .catch(() => {})
      .then(() => {
        this.reads.delete(ended);
        this.queue.resources.readbackPool.giveBack(staging);
      });
    this.reads.add(ended);
    return read;
  }

  /** A read outlasts its command, and the device must outlast the read. */
  async forReads(): Promise<void> {
    await Promise.all(this.reads);
  }

  private async recorded<T>(
    call: Call,
    events: readonly CommandEvent[],
    then: () => T | Promise<T>,
  ): Promise<T> {
    const { queue } = this;
    const { log, facts } = queue.context;
    const { track } = log;
    // Commands enqueued before the caller really yields can still join earlier waves.
    if (facts.settings.order === 'waves') await Promise.resolve();
    if (events.some((event) => queue.needsFlush(event))) queue.flush();
    const after = log.lastCommand;
    let finished = 0;
    queue.waitCount++;
    try {
      await this.until(() => {
        while (finished < events.length && events[finished].status !== 'pending') finished++;
        return finished === events.length;
      });
      return await then();
    } finally {
      queue.waitCount--;
      log.waited(
        track,
        call,
        after,
        events.map(({ row }) => row),
      );
    }
  }

  private until(isMet: () => boolean): Promise<void> | undefined {
    if (isMet()) return undefined;
    const { progressListeners } = this.queue;
    return new Promise((resolve) => {
      progressListeners.add(function check() {
        if (!isMet()) return;
        progressListeners.delete(check);
        resolve();
      });
    });
  }

  private throwFailureOf(events: readonly CommandEvent[]): void {
    const errors = events.flatMap(({ outcome }) => outcome?.error ?? []);
    for (const error of errors) this.queue.failures.markSeen(error);
    if (errors.length > 0) throw errors[0];
  }

  private async contentsOf(staging: GPUBuffer, bytes: number): Promise<ArrayBuffer> {
    if (bytes === 0) return new ArrayBuffer(0);
    try {
      await staging.mapAsync(MAP_MODE_READ, 0, wordAligned(bytes));
    } catch (cause) {
      const error =
        this.queue.broken ?? new UserError(`The device did not give the data back: ${messageOf(cause)}`);
      this.queue.failures.markSeen(error);
      throw error;
    }
    const contents = staging.getMappedRange(0, wordAligned(bytes)).slice(0, bytes);
    staging.unmap();
    return contents;
  }
}
