import type { Scope } from '../results/common.ts';
import type { Steps } from '../results/time.ts';

/** Steps `first` to `last`, both included and counted from 0. */
export function scopeOfSteps({ timeBoundsUs, commandBounds }: Steps, first: number, last = first): Scope {
  return timeBoundsUs === null
    ? { axis: 'order', start: commandBounds[first], end: commandBounds[last + 1] }
    : { axis: 'time', start: timeBoundsUs[first], end: timeBoundsUs[last + 1] };
}
