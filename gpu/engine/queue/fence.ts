import { NO_ROW } from '../../../trace/model/kinds.ts';
import { BufferUsage, MAP_MODE_READ } from '../../device/buffer-usage.ts';
import { nap } from '../../device/dawn-poll.ts';
import type { DeviceContext } from './device-context.ts';

const SHORTEST_NAP_MS = 0.05;
const LONGEST_NAP_MS = 10;
/** Each poll leaves garbage that only a turn of the event loop frees, so polls thin out as a wait goes on. */
const NAP_SHARE = 1 / 4;

/** A point in the queue that the thread can block on. Unlike a promise's, a mapping's state shows at once. */
export class Fence {
  private readonly context: DeviceContext;
  private buffer: GPUBuffer | undefined;
  private lastCommandBefore: number = NO_ROW;

  constructor(context: DeviceContext) {
    this.context = context;
  }

  /** Puts it after all that has been submitted. */
  place(): void {
    const { device, poll, log } = this.context;
    if (!poll.isKnown) return;
    this.lastCommandBefore = log.lastCommand;
    const usage = BufferUsage.mapRead | BufferUsage.copyTarget;
    const buffer = (this.buffer ??= device.createBuffer({ size: 4, usage }));
    buffer.unmap();
    // A mapping waits only for the submits that use its buffer.
    const encoder = device.createCommandEncoder();
    encoder.clearBuffer(buffer);
    device.queue.submit([encoder.finish()]);
    buffer.mapAsync(MAP_MODE_READ).catch(() => {});
  }

  /** Blocks until the device has passed it. False if it was never placed, or the device is lost. */
  wait(): boolean {
    const { buffer } = this;
    const { poll, log } = this.context;
    if (buffer === undefined) return false;
    const startUs = log.nowUs();
    let hasBlocked = false;
    for (poll.run(); buffer.mapState === 'pending'; poll.run()) {
      const waitedMs = (log.nowUs() - startUs) / 1000;
      nap(Math.min(LONGEST_NAP_MS, Math.max(SHORTEST_NAP_MS, waitedMs * NAP_SHARE)));
      hasBlocked = true;
    }
    const call = { name: 'queue full', startUs, location: '' };
    if (hasBlocked) log.waited(log.homeTrack, call, log.lastCommand, [this.lastCommandBefore]);
    return buffer.mapState === 'mapped';
  }
}
