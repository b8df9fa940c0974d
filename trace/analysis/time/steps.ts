import { SpanKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { countUpTo } from '../math/rows.ts';
import { quantile } from '../math/statistics.ts';
import type { Steps } from '../results/time.ts';
import { type CommandTimes, commandTimes } from '../view/command-times.ts';
import { annotatedStepBounds } from './annotated-steps.ts';
import { kernelStepBounds } from './kernel-steps.ts';

/** A leading step this many times as long as the later ones is warm-up. */
const WARM_UP_RATIO = 1.5;

export function findSteps(trace: Trace, times: CommandTimes = commandTimes(trace)): Steps | null {
  const annotatedUs = withoutEmptyLastStep(times, annotatedStepBounds(trace));
  const commandBounds = annotatedUs === null ? kernelStepBounds(trace) : commandsAt(times, annotatedUs);
  if (commandBounds === null) return null;
  const timeBoundsUs = annotatedUs ?? timesAt(trace, times, commandBounds);
  const warmUpCount = timeBoundsUs === null ? 0 : countWarmUp(trace, timeBoundsUs);
  const steadyUs = lengthsOf(timeBoundsUs?.subarray(warmUpCount) ?? []);
  return {
    foundFrom: annotatedUs === null ? 'kernels' : 'annotations',
    count: commandBounds.length - 1,
    warmUpCount,
    commandBounds,
    timeBoundsUs,
    warmUpUs: timeBoundsUs && timeBoundsUs[warmUpCount] - timeBoundsUs[0],
    medianUs: quantile(steadyUs, 0.5),
    p95Us: quantile(steadyUs, 0.95),
    spreadUs: timeBoundsUs && (quantile(steadyUs, 0.75) ?? 0) - (quantile(steadyUs, 0.25) ?? 0),
    medianCommands: Math.round(quantile(lengthsOf(commandBounds.subarray(warmUpCount)), 0.5) ?? 0),
  };
}

/** A profiler that is stopped right after a step has already begun the next. */
function withoutEmptyLastStep(times: CommandTimes, boundsUs: Float64Array | null): Float64Array | null {
  if (boundsUs === null) return null;
  const rows = commandsAt(times, boundsUs);
  const last = rows.length - 1;
  if (rows[last] > rows[last - 1] || rows[last] === rows[0]) return boundsUs;
  return last > 2 ? boundsUs.subarray(0, last) : null;
}

function lengthsOf(bounds: ArrayLike<number>): Float64Array {
  const lengths = new Float64Array(Math.max(0, bounds.length - 1));
  for (let index = 0; index < lengths.length; index++) lengths[index] = bounds[index + 1] - bounds[index];
  return lengths;
}

/** The first command that was submitted at or after each time. */
function commandsAt({ submittedUs, atUs }: CommandTimes, timesUs: Float64Array): Int32Array {
  let row = 0;
  return Int32Array.from(timesUs, (timeUs) => {
    while (row < atUs.length && !((Number.isNaN(submittedUs[row]) ? atUs[row] : submittedUs[row]) >= timeUs))
      row++;
    return row;
  });
}

/**
 * A step starts when the device finishes the one before, so it holds the host work that leads up to it.
 * Null unless the times tell every step from the next.
 */
function timesAt(
  { commands, bounds }: Trace,
  { atUs }: CommandTimes,
  commandBounds: Int32Array,
): Float64Array | null {
  if (bounds === null) return null;
  const boundsUs = new Float64Array(commandBounds.length);
  let finishedUs = bounds.startUs;
  for (let step = 0, row = 0; step < commandBounds.length; step++) {
    for (; row < commandBounds[step]; row++) {
      // A nanosecond keeps a command without a duration inside its own step.
      const endUs = atUs[row] + (commands.durationUs[row] || 0.001);
      if (endUs > finishedUs) finishedUs = endUs;
    }
    boundsUs[step] = row < commands.count && atUs[row] < finishedUs ? atUs[row] : finishedUs;
    if (step > 0 && !(boundsUs[step] > boundsUs[step - 1])) return null;
  }
  return boundsUs;
}

function countWarmUp({ spans }: Trace, boundsUs: Float64Array): number {
  const count = boundsUs.length - 1;
  const half = count >> 1;
  const typicalUs = quantile(lengthsOf(boundsUs.subarray(half)), 0.5) ?? 0;
  const compiles = new Uint8Array(count);
  for (let row = 0; row < spans.count; row++) {
    if (spans.kind[row] !== SpanKind.compile) continue;
    const step = countUpTo(boundsUs, spans.startUs[row]) - 1;
    if (step >= 0 && step < count) compiles[step] = 1;
  }
  // A program that never stops compiling has not been warming up.
  const compilesSettle = !compiles.includes(1, half);
  const isWarmUp = (step: number): boolean =>
    boundsUs[step + 1] - boundsUs[step] > typicalUs * WARM_UP_RATIO ||
    (compilesSettle && compiles[step] === 1);
  let warmUpCount = 0;
  while (warmUpCount < half && isWarmUp(warmUpCount)) warmUpCount++;
  return warmUpCount;
}
