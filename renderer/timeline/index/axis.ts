import type { Scope } from '../../../trace/analysis/index.ts';
import type { Trace } from '../../../trace/model/trace.ts';

/**
 * What runs from left to right. `time` is the clock, in microseconds. `summed` lays commands end to end, each as
 * wide as its measured duration, for a log without starts. `order` gives every command a width of one.
 */
export type AxisKind = 'time' | 'summed' | 'order';

export interface Interval {
  start: number;
  end: number;
}

export interface Axis {
  kind: AxisKind;
  extent: Interval;
  /** Rows of `trace.commands` that the axis knows of. */
  commandCount: number;
  /** On the `summed` axis, where each command starts, and then where the last one ends. */
  offsets: Float64Array;
}

/** Finds the axes that a growing trace can be shown on, looking at each command once. */
export class AxisFinder {
  private seen = 0;
  private hasStarts = false;
  private hasDurations = false;

  /** The best comes first. */
  axesOf({ commands, timings, bounds, info, end }: Trace): AxisKind[] {
    for (; this.seen < commands.count && !this.hasStarts; this.seen++) {
      this.hasStarts ||= !Number.isNaN(commands.startUs[this.seen]);
      this.hasDurations ||= commands.durationUs[this.seen] > 0;
    }
    if (commands.count === 0) return ['time'];
    const awaitsTimes = end === null && (info.timing === 'kernel' || info.timing === 'pass');
    if (this.hasStarts || timings.count > 0 || awaitsTimes) return ['time', 'order'];
    const axes: AxisKind[] = this.hasDurations ? ['summed', 'order'] : ['order'];
    return bounds === null ? axes : [...axes, 'time'];
  }
}

/** Where a command starts on an axis other than `time`. */
export function queuePosition({ kind, offsets, commandCount }: Axis, row: number): number {
  return kind === 'order' ? row : offsets[Math.min(row, commandCount)];
}

export function scopeOf(axis: Axis, { start, end }: Interval): Scope {
  if (axis.kind === 'time') return { axis: 'time', start, end };
  /** How many commands pass a test that, once failed, no later one passes. */
  const countWhile = (passes: (row: number) => boolean): number => {
    let low = 0;
    let high = axis.commandCount;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (passes(middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return {
    axis: 'order',
    start: countWhile((row) => queuePosition(axis, row + 1) <= start),
    end: countWhile((row) => queuePosition(axis, row) < end),
  };
}

/** Null where the scope has no place on this axis. */
export function intervalOf(axis: Axis, trace: Trace, scope: Scope): Interval | null {
  if ((scope.axis === 'time') === (axis.kind === 'time')) {
    if (axis.kind === 'time') return scope;
    return { start: queuePosition(axis, scope.start), end: queuePosition(axis, scope.end) };
  }
  const { startUs, durationUs, enqueueUs, count } = trace.commands;
  const found = { start: Infinity, end: -Infinity };
  const cover = (start: number, end: number): void => {
    if (start < found.start) found.start = start;
    if (end > found.end) found.end = end;
  };
  for (let row = 0; row < count; row++) {
    const timeUs = Number.isNaN(startUs[row]) ? enqueueUs[row] : startUs[row];
    if (scope.axis === 'order') {
      if (row >= scope.start && row < scope.end) cover(timeUs, timeUs + (durationUs[row] || 0));
    } else if (timeUs >= scope.start && timeUs < scope.end) {
      cover(queuePosition(axis, row), queuePosition(axis, row + 1));
    }
  }
  return found.start <= found.end ? found : null;
}
