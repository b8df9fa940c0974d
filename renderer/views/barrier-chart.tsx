import { type ReactElement, useState } from 'react';
import type { BarrierCounts } from '../../trace/analysis/index.ts';
import { formatCount } from '../../trace/format/units.ts';
import { SeriesCard } from '../charts/series-card.tsx';
import { coarsened, runningTotals } from '../charts/series.ts';
import type { Plot } from '../charts/xy-chart.tsx';
import { hasData, NoDataCard } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';
import { barrierBasis } from './wording.ts';

const barrierPlots: (Plot & { key: keyof BarrierCounts })[] = [
  { key: 'issued', label: 'issued', colour: 'var(--series-2)', shape: 'area' },
  { key: 'needed', label: 'needed', colour: 'var(--text)', shape: 'dashed' },
  { key: 'minimum', label: 'minimum', colour: 'var(--series-1)', shape: 'line' },
  { key: 'runtime', label: 'runtime', colour: 'var(--series-4)', shape: 'dashed' },
];

export function BarrierChart({ analysis, isBrief }: ViewProps & { isBrief?: boolean }): ReactElement {
  const [isRunningTotal, setRunningTotal] = useState(true);
  const { barriers } = analysis;
  const basis = barriers.issued === null ? 'modelled' : barrierBasis(analysis);
  const plots = barrierPlots
    .filter(({ key }) => barriers[key] !== null)
    .map((plot) => ({
      ...plot,
      value: formatCount(barriers[plot.key]),
      isModelled: basis === 'measured' && plot.key !== 'issued',
    }));
  if (!hasData('barriers', analysis)) {
    return <NoDataCard title="Barriers" area="barriers" topic="barriers" />;
  }
  const toggle = (
    <button
      type="button"
      className="button quiet"
      title="The barriers so far, or else those in each interval"
      aria-pressed={isRunningTotal}
      onClick={() => setRunningTotal(!isRunningTotal)}
    >
      So far
    </button>
  );
  return (
    <SeriesCard
      title="Barriers"
      area="barriers"
      note={isBrief ? 'so far' : undefined}
      basis={basis}
      actions={!isBrief && toggle}
      series={(isRunningTotal ? runningTotals : coarsened)(
        barriers.overTime,
        plots.map(({ key }) => key),
      )}
      isRunningTotal={isRunningTotal}
      plots={plots}
      unit="count"
    />
  );
}
