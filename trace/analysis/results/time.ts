import type { EventRef } from './common.ts';

export interface GpuTime {
  /** The union of all device work. */
  busyUs: number | null;
  idleUs: number | null;
  /** From the first device work to the end of the last. */
  spanUs: number | null;
}

/** Each instant counts once, for the first of these parts that applies, so they add up to `wallUs`. */
export interface TimeBreakdown {
  wallUs: number;
  /** Null when device work was not timed. Its time is then in the other parts. */
  kernelsUs: number | null;
  transfersUs: number | null;
  /** Null, like `waitingUs`, for a log that has none and may just not record them. */
  compilesUs: number | null;
  /** The host waited for a device that was running nothing timed. */
  waitingUs: number | null;
  /** The rest: host work, and whatever the log does not record. */
  hostUs: number;
}

export type IdleCause =
  /** The host was building a shader or primitive. */
  | 'compile'
  /** The host was waiting for a result, so it enqueued nothing. */
  | 'sync'
  /** The host had not enqueued the next command yet. */
  | 'host'
  /** The next command was enqueued, but not yet submitted or started by the driver. */
  | 'launch'
  /** The next command was submitted, and behind a barrier. */
  | 'barrier'
  /** The log has no host side for the next command. */
  | 'unknown';

export interface IdleGap {
  startUs: number;
  durationUs: number;
  /** The cause of the largest part of the gap. */
  cause: IdleCause;
  /** The command that ended the gap. */
  nextCommand: number;
  /** The compile or wait behind it, or the innermost host span that covers most of it. */
  culprit: EventRef | null;
}

export interface Idle {
  /** Largest first. The times add up to `GpuTime.idleUs`; `gaps` counts those with this main cause. */
  byCause: { cause: IdleCause; timeUs: number; gaps: number }[];
  longest: IdleGap[];
}

/** Repeats of the same work. Step `i` runs from boundary `i` to boundary `i + 1`. */
export interface Steps {
  foundFrom: 'annotations' | 'kernels';
  count: number;
  /** The first steps that are slower than the rest, or that compile. */
  warmUpCount: number;
  /** `count + 1` rows of `trace.commands`. */
  commandBounds: Int32Array;
  /** `count + 1` times. Null in an untimed log. */
  timeBoundsUs: Float64Array | null;
  warmUpUs: number | null;
  /** Of the steps after warm-up. */
  medianUs: number | null;
  p95Us: number | null;
  /** From the lower quartile to the upper. */
  spreadUs: number | null;
  medianCommands: number;
}
