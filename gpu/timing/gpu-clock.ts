/** Browsers round both clocks, to as much as this. */
const ROUNDING_US = 200;

/** One timed piece of work: its two device times, and the host times between which it must have run. */
export interface Reading {
  beginUs: number;
  endUs: number;
  submittedUs: number;
  /** When the host saw it finish, if that was before it saw the reading; else Infinity. */
  finishedUs: number;
}

/**
 * Places device times on the host's clock. Work starts after its submit and ends before it is seen to,
 * so each reading bounds the offset from both sides. The tightest lower bound is short only by the quickest
 * submit so far; the upper bounds pull it back when the clocks drift apart.
 */
export class GpuClock {
  /** Add this to a device time. */
  offsetUs = -Infinity;
  private previousEndUs = -Infinity;

  /** Takes in readings that were all seen at `seenUs`. */
  calibrate(readings: readonly Reading[], seenUs: number): void {
    let lowestUs = -Infinity;
    let highestUs = Infinity;
    for (const reading of readings) {
      if (!isPlausible(reading, seenUs)) continue;
      lowestUs = Math.max(lowestUs, reading.submittedUs - reading.beginUs);
      highestUs = Math.min(highestUs, Math.min(seenUs, reading.finishedUs) - reading.endUs);
    }
    this.offsetUs = Math.max(lowestUs, Math.min(this.offsetUs, highestUs));
  }

  /**
   * The device time at which the work began, or NaN for a reading not to be believed. Call it in queue order.
   * On Vulkan a pass's beginning is stamped before its barrier, while the work before it may still be running.
   */
  beginningOf(reading: Reading, followsBarrier: boolean, seenUs: number): number {
    const { beginUs, endUs } = reading;
    // A counter that wrapped leaves the readings before it far in the future.
    if (!isPlausible(reading, seenUs) || endUs + this.offsetUs > seenUs + 2 * ROUNDING_US) return NaN;
    const { previousEndUs } = this;
    this.previousEndUs = endUs;
    return followsBarrier && previousEndUs <= endUs ? Math.max(beginUs, previousEndUs) : beginUs;
  }
}

/** False for a query never written (NaN), a counter that ran backwards, or work longer than it can have been. */
function isPlausible({ beginUs, endUs, submittedUs }: Reading, seenUs: number): boolean {
  return endUs >= beginUs && endUs - beginUs <= seenUs - submittedUs + ROUNDING_US;
}
