import { nap } from './dawn-poll.ts';

/** A turn of the event loop that takes longer than this did some real work. */
const EMPTY_TURN_MS = 0.15;
/** Windows rounds a nap up to its timer's period. */
const [SHORTEST_NAP_MS, LONGEST_NAP_MS] = process.platform === 'win32' ? [15, 15] : [0.05, 1];
/** A nap is this share of the wait so far, which bounds what it can add to the wait. */
const NAP_SHARE = 1 / 24;

/**
 * Dawn polls on every turn of the event loop while it has work, which takes a whole core, and a software
 * adapter needs that core. So when the turns are empty, the thread naps between them.
 */
export class Pacer {
  private readonly isWaiting: () => boolean;
  private isRunning = false;
  private quietSinceMs = 0;
  private lastTurnMs = 0;

  constructor(isWaiting: () => boolean) {
    this.isWaiting = isWaiting;
  }

  /** Call when there is new work, after which more may well follow. */
  wake(): void {
    this.lastTurnMs = 0;
    if (this.isRunning) return;
    this.isRunning = true;
    setImmediate(this.turn);
  }

  private readonly turn = (): void => {
    this.isRunning = this.isWaiting();
    if (!this.isRunning) return;
    const nowMs = performance.now();
    if (nowMs - this.lastTurnMs > EMPTY_TURN_MS) this.quietSinceMs = nowMs;
    const napMs = Math.min(LONGEST_NAP_MS, (nowMs - this.quietSinceMs) * NAP_SHARE);
    if (napMs >= SHORTEST_NAP_MS) nap(napMs);
    this.lastTurnMs = performance.now();
    setImmediate(this.turn);
  };
}
