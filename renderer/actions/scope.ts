import type { Scope, Steps } from '../../trace/analysis/index.ts';
import { currentTrace, revealScope, setRange } from '../state/index.ts';

/** Limits every view to a part of the run, or with null to all of it, and zooms the timeline to it. */
export function limitTo(scope: Scope | null): void {
  setRange(scope);
  const { bounds, commands } = currentTrace();
  const whole: Scope = bounds
    ? { axis: 'time', start: bounds.startUs, end: bounds.endUs }
    : { axis: 'order', start: 0, end: commands.count };
  revealScope(scope ?? whole);
}

/** The step in which a scope starts, or the nearest. */
export function stepAt(steps: Steps, { axis, start }: Scope): number {
  const bounds = (axis === 'time' && steps.timeBoundsUs) || steps.commandBounds;
  return Math.max(
    0,
    Math.min(
      steps.count - 1,
      bounds.findLastIndex((bound) => bound <= start),
    ),
  );
}
