import type { ReactElement } from 'react';
import type { EventRef, Series } from '../../trace/analysis/index.ts';
import { limitTo } from '../actions/scope.ts';
import { units } from '../components/table-model.ts';
import { currentTrace, reveal, revealScope, useView } from '../state/index.ts';
import { timeOfEvent } from '../views/event-time.ts';
import { linearAxis, XyCard, type XyCardProps } from './xy-card.tsx';
import type { Point } from './xy-chart.tsx';

interface Props extends Omit<XyCardProps, 'points' | 'x'> {
  series: Series<object>;
  /** Each value is a total up to the end of its bucket. */
  isRunningTotal?: boolean;
}

const axisNouns = { time: '', order: 'Commands ', lookups: 'Cache events ' };

/** NaN if the event has no place on this axis. */
function placeOn(axis: Series<object>['axis'], event: EventRef): number {
  if (axis === 'time') return timeOfEvent(currentTrace(), event);
  return event.table === (axis === 'order' ? 'commands' : 'cacheEvents') ? event.row : NaN;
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
  const selectedX = useView(({ selection }) => selection && placeOn(axis, selection));
  const isInView =
    first !== undefined && selectedX !== null && selectedX >= first.start && selectedX <= last.end;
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
    else limitTo({ axis, start, end: isRunningTotal ? points[to].x : buckets[to].end });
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
      markers={isInView ? [{ x: selectedX, label: 'selected', hasLowLabel: !isRunningTotal }] : []}
      onPick={onPick}
    />
  );
}
