import type { ReactElement } from 'react';
import type { TimeBreakdown } from '../../trace/analysis/index.ts';
import { formatDuration, formatPercent } from '../../trace/format/units.ts';
import { Legend } from '../charts/chart-card.tsx';
import { Card } from '../components/card.tsx';
import { shareOf } from '../components/share-column.tsx';

const timeParts = [
  ['kernelsUs', 'kernels', 'var(--series-1)'],
  ['transfersUs', 'transfers', 'var(--transfer)'],
  ['compilesUs', 'compiles', 'var(--compile)'],
  ['waitingUs', 'waiting', 'var(--wait)'],
  ['hostUs', 'host work', 'var(--host)'],
] as const;

export function TimeBar({ time }: { time: TimeBreakdown }): ReactElement {
  const parts = timeParts.map(([key, label, colour]) => {
    const share = shareOf(time[key], time.wallUs);
    return { label, colour, share, timeUs: time[key], value: formatPercent(share) };
  });
  return (
    <Card title="Where the time went" basis="measured" actions={<Legend entries={parts} />}>
      <div className="time-bar">
        {parts.map(
          ({ label, colour, share, timeUs }) =>
            Boolean(share) && (
              <span
                key={label}
                title={`${label}: ${formatDuration(timeUs)}`}
                style={{ flexGrow: share! * 100, background: colour }}
              />
            ),
        )}
      </div>
    </Card>
  );
}
