import type { Scope, Steps } from '../../trace/analysis/index.ts';
import { countUpTo } from '../../trace/analysis/math/rows.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { MOST_COMMANDS } from './excerpt.ts';

/** A page of one step's commands, or of the whole queue where no steps repeat. */
export interface Stretch {
  first: number;
  end: number;
  /** Null outside the steps. */
  step: number | null;
  /** The step, or what lies before or after all the steps. */
  within: { first: number; end: number };
}

export function stretchAround(row: number, steps: Steps | null, commandCount: number): Stretch {
  const bounds = steps?.commandBounds ?? [];
  const after = countUpTo(bounds, row);
  const within = { first: bounds[after - 1] ?? 0, end: bounds[after] ?? commandCount };
  const first = row - ((row - within.first) % MOST_COMMANDS);
  const step = after > 0 && after < bounds.length ? after - 1 : null;
  return { first, end: Math.min(within.end, first + MOST_COMMANDS), step, within };
}

function firstCommandIn({ commands }: Trace, { axis, start, end }: Scope): number {
  if (axis === 'order') return start;
  const isInside = (timeUs: number): boolean => timeUs >= start && timeUs < end;
  const started = commands.startUs.subarray(0, commands.count).findIndex(isInside);
  return started >= 0 ? started : commands.enqueueUs.subarray(0, commands.count).findIndex(isInside);
}

/** Where to look when the user has not said: the range, else the newest step or command, else the first warm step. */
export function defaultRow(
  trace: Trace,
  steps: Steps | null,
  range: Scope | null,
  isFollowing: boolean,
): number {
  const inRange = range === null ? -1 : firstCommandIn(trace, range);
  if (inRange >= 0) return inRange;
  if (steps === null) return isFollowing ? trace.commands.count - 1 : 0;
  return steps.commandBounds[isFollowing ? steps.count - 1 : Math.min(steps.warmUpCount, steps.count - 1)];
}
