import type { ReactElement } from 'react';
import { scopeOfSteps, type Steps } from '../../trace/analysis/index.ts';
import { formatCount, formatDuration } from '../../trace/format/units.ts';
import { limitTo } from '../actions/scope.ts';
import { linearAxis, XyCard } from '../charts/xy-card.tsx';

const MOST_POINTS = 120;

/** The length of each step, or of the longest in each group of steps where there are many. */
export function StepChart({ steps }: { steps: Steps }): ReactElement {
  const { count, warmUpCount, timeBoundsUs, commandBounds, medianUs } = steps;
  const bounds = timeBoundsUs ?? commandBounds;
  const stride = Math.ceil(count / MOST_POINTS);
  const points = [];
  for (let first = 0; first < count; first += stride) {
    let length = 0;
    for (let step = first; step < Math.min(count, first + stride); step++) {
      length = Math.max(length, bounds[step + 1] - bounds[step]);
    }
    points.push({ x: first + 0.5, length });
  }
  points.push({ ...points[points.length - 1], x: count + 0.5 });
  const firstOf = (index: number): number => index * stride;
  const lastOf = (index: number): number => Math.min(count, firstOf(index) + stride) - 1;
  const describe = (index: number): string =>
    stride === 1 ? `Step ${firstOf(index) + 1}` : `Steps ${firstOf(index) + 1} to ${lastOf(index) + 1}`;
  return (
    <XyCard
      title="Steps"
      basis="measured"
      note={`${formatCount(count)}, from ${steps.foundFrom === 'kernels' ? 'repeating kernels' : 'annotations'}`}
      points={points}
      plots={[
        {
          key: 'length',
          label: timeBoundsUs ? (stride === 1 ? 'length' : 'longest') : 'commands',
          value:
            medianUs === null
              ? undefined
              : `median ${formatDuration(medianUs)} · p95 ${formatDuration(steps.p95Us)}`,
          colour: 'var(--series-1)',
          shape: 'area',
        },
      ]}
      unit={timeBoundsUs ? 'us' : 'count'}
      isStepped
      x={linearAxis(0.5, count + 0.5, 'count', describe)}
      markers={warmUpCount > 0 ? [{ x: warmUpCount + 0.5, label: 'warm-up ends' }] : []}
      onPick={(from, to) => limitTo(scopeOfSteps(steps, firstOf(from), lastOf(to)))}
    />
  );
}
