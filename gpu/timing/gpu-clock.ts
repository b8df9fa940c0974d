/** Browsers round both clocks, to as much as this. */
const ROUNDING_US = 200;

/** One timed piece of work: its two device times, and the host times between which it must have run. */
export interface Reading {
  beginUs: number;
  endUs: number;
  submittedUs: number;
}

/**
 * Places device times on the host's clock. Work starts after its submit and ends before its result is seen,
 * so each reading bounds the offset from both sides. The tightest lower bound is short only by the quickest
 * submit so far; the upper bounds pull it back when the clocks drift apart.
 */
export class GpuClock {
  /** Add this to a device time. */
  offsetUs = -Infinity;

  /** Takes in plausible readings that were all seen at `seenUs`. */
  calibrate(readings: readonly Reading[], seenUs: number): void {
    let lowestUs = -Infinity;
    let highestUs = Infinity;
    for (const { beginUs, endUs, submittedUs } of readings) {
      lowestUs = Math.max(lowestUs, submittedUs - beginUs);
      highestUs = Math.min(highestUs, seenUs - endUs);
    }
    this.offsetUs = Math.max(lowestUs, Math.min(this.offsetUs, highestUs));
  }
}

/** False for a query never written (NaN), a counter that ran backwards, or work longer than it can have been. */
export function isPlausible({ beginUs, endUs, submittedUs }: Reading, seenUs: number): boolean {
  return endUs >= beginUs && endUs - beginUs <= seenUs - submittedUs + ROUNDING_US;
}
