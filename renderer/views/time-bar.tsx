import { type ReactElement, useRef } from 'react';
import type { TimeBreakdown } from '../../trace/analysis/index.ts';
import { formatDuration, formatPercent } from '../../trace/format/units.ts';
import { Legend, SaveImageButton } from '../charts/chart-card.tsx';
import { Card } from '../components/card.tsx';
import { shareOf } from '../components/share-column.tsx';

const timeParts = [
  ['kernelsUs', 'kernels', 'var(--series-1)'],
  ['transfersUs', 'transfers', 'var(--transfer)'],
  ['compilesUs', 'compiles', 'var(--compile)'],
  ['waitingUs', 'waiting', 'var(--wait)'],
  ['hostUs', 'host and other', 'var(--host)'],
] as const;

const heading = { title: 'Where the time went', basis: 'measured' } as const;

interface Props {
  time: TimeBreakdown;
  /** Render passes and unclassified device work, whose time counts with the kernels'. */
  hasOtherWork: boolean;
}

export function TimeBar({ time, hasOtherWork }: Props): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const percentOf = (timeUs: number | null): number => 100 * (shareOf(timeUs, time.wallUs) ?? 0);
  const parts = timeParts.map(([key, label, colour], index) => ({
    label: hasOtherWork && key === 'kernelsUs' ? 'kernels and passes' : label,
    colour,
    value: formatPercent(shareOf(time[key], time.wallUs)),
    timeUs: time[key],
    beforeUs: timeParts.slice(0, index).reduce((sum, [earlier]) => sum + (time[earlier] ?? 0), 0),
  }));
  const tools = (
    <>
      <Legend entries={parts} />
      <SaveImageButton {...heading} legend={parts} frame={frame} />
    </>
  );
  return (
    <Card {...heading} actions={tools}>
      <div className="time-bar" ref={frame}>
        <svg width="100%" height="100%" aria-hidden>
          {parts.map(({ label, colour, timeUs, beforeUs }) => (
            <rect
              key={label}
              x={`${percentOf(beforeUs)}%`}
              width={`${percentOf(timeUs)}%`}
              height="100%"
              fill={colour}
            >
              <title>{`${label}: ${formatDuration(timeUs)}`}</title>
            </rect>
          ))}
        </svg>
      </div>
    </Card>
  );
}
