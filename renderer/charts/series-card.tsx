import type { ReactElement } from 'react';
import type { Series } from '../../trace/analysis/index.ts';
import { limitTo } from '../actions/scope.ts';
import { units } from '../components/table-model.ts';
import { reveal, revealScope } from '../state/index.ts';
import { linearAxis, XyCard, type XyCardProps } from './xy-card.tsx';
import type { Point } from './xy-chart.tsx';

interface Props extends Omit<XyCardProps, 'points' | 'x'> {
  series: Series<object>;
  /** Each value is a total up to the end of its bucket. */
  isRunningTotal?: boolean;
}

const COARSE_BUCKETS = 30;

const axisNouns = { time: '', order: 'Commands ', lookups: 'Cache events ' };

/** The sums of these values over the buckets so far. */
export function runningTotals<Values extends object>(
  series: Series<Values>,
  keys: (keyof Values)[],
): Series<Values> {
  const totals = new Map<keyof Values, number>();
  const points = series.points.map((point) => {
    for (const key of keys) totals.set(key, (totals.get(key) ?? 0) + Number(point[key]));
    return { ...point, ...Object.fromEntries(totals) };
  });
  return { ...series, points };
}

/** Joins neighbouring buckets by adding these values, since a hundred thin bars read as noise. */
export function coarsened<Values extends object>(
  series: Series<Values>,
  keys: (keyof Values)[],
): Series<Values> {
  const stride = Math.ceil(series.points.length / COARSE_BUCKETS);
  const points = [];
  for (let first = 0; first < series.points.length; first += stride) {
    const group = series.points.slice(first, first + stride);
    const last = runningTotals({ ...series, points: group }, keys).points[group.length - 1];
    points.push({ ...last, start: group[0].start });
  }
  return { ...series, points };
}

/** A chart along the run. A click shows that part on the timeline, and a drag limits every view to it. */
export function SeriesCard({
  series: { axis, points: buckets },
  isRunningTotal,
  ...card
}: Props): ReactElement {
  const [first, last] = [buckets[0], buckets[buckets.length - 1]];
  const unit = axis === 'time' ? 'us' : 'count';
  const { format } = units[unit];
  const zeros = Object.fromEntries(card.plots.map(({ key }) => [key, card.unit === 'fraction' ? null : 0]));
  let points: Point[] = [];
  if (first && isRunningTotal)
    points = [{ ...zeros, x: first.start }, ...buckets.map((b) => ({ ...b, x: b.end }))];
  else if (first) points = [...buckets.map((b) => ({ ...b, x: b.start })), { ...last, x: last.end }];

  const bucketAt = (index: number): typeof first => buckets[Math.min(index, buckets.length - 1)];
  const describe = (index: number): string =>
    isRunningTotal
      ? `${axisNouns[axis] || 'Total '}up to ${format(points[index].x)}`
      : `${axisNouns[axis]}${format(bucketAt(index).start)} to ${format(bucketAt(index).end)}`;
  const onPick = (from: number, to: number): void => {
    const { start, end } = bucketAt(from);
    if (axis === 'lookups') reveal({ table: 'cacheEvents', row: Math.floor(start) });
    else if (from === to) revealScope({ axis, start, end });
    else limitTo({ axis, start, end: points[to].x });
  };
  return (
    <XyCard
      {...card}
      note={[card.note, axis !== 'time' && `by ${axis === 'order' ? 'command' : 'cache event'}`]
        .filter(Boolean)
        .join(', ')}
      points={points}
      isStepped={!isRunningTotal}
      x={linearAxis(first?.start ?? 0, last?.end ?? 0, unit, describe)}
      onPick={onPick}
    />
  );
}
