import type { ReactElement } from 'react';
import type { Kernels } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';
import { findingKey, showFinding } from '../actions/findings.ts';
import { showKernel } from '../actions/kernels.ts';
import { ChartCard } from '../charts/chart-card.tsx';
import { RankChart } from '../charts/lazy-charts.ts';
import { DataTable } from '../components/data-table.tsx';
import { shareOf } from '../components/share-column.tsx';
import { kernelColour } from '../theme/palette.ts';
import { BarrierChart } from './barrier-chart.tsx';
import { HitRateChart } from './cache-charts.tsx';
import { hasData, NoDataCard, type Topic } from './no-data.tsx';
import { CriticalPathTable } from './critical-path-table.tsx';
import { findingColumns } from './finding-columns.tsx';
import { GapTable, IdleChart } from './idle-cards.tsx';
import { StepChart } from './step-chart.tsx';
import { TimeBar } from './time-bar.tsx';
import type { ViewProps } from './with-analysis.tsx';

const MOST_RANKS = 16;

function TopKernels({ kernels }: { kernels: Kernels }): ReactElement {
  if (kernels.count === 0) return <NoDataCard title="Kernels" area="kernels" topic="kernels" />;
  const isTimed = kernels.timeUs !== null;
  const ranks = kernels.byName.slice(0, MOST_RANKS).map((kernel) => {
    const value = isTimed ? kernel.timeUs : kernel.count;
    const share = formatPercent(shareOf(value, kernels.timeUs ?? kernels.count));
    return {
      name: kernel.name,
      label: shortName(kernel.name),
      value: value ?? 0,
      valueText:
        value === null ? share : `${isTimed ? formatDuration(value) : formatCount(value)} · ${share}`,
      colour: kernelColour(kernel.name),
      onPick: (): void => showKernel(kernel, kernel.firstCommand),
    };
  });
  return (
    <ChartCard title="Kernels" area="kernels" note={isTimed ? 'by total time' : 'by count'} basis="measured">
      {(size) => <RankChart title="Kernels" ranks={ranks} {...size} />}
    </ChartCard>
  );
}

export function Overview({ analysis }: ViewProps): ReactElement {
  const { info, time, kernels, findings, steps, commandCount } = analysis;
  // A log that can never have a topic gives its room to what it has. Its own tab says why it is empty.
  const shows = (topic: Topic): boolean => info.format === 'queuescope' || hasData(topic, analysis);
  return (
    <div className="overview">
      {time && commandCount > 0 && <TimeBar time={time} hasOtherWork={kernels.otherWorkCount > 0} />}
      <div className="overview-cards">
        {shows('barriers') && <BarrierChart analysis={analysis} isBrief />}
        {shows('caches') && <HitRateChart caches={analysis.caches} />}
        <TopKernels kernels={kernels} />
        <IdleChart analysis={analysis} />
        {steps && <StepChart steps={steps} />}
        {findings.length > 0 && (
          <DataTable
            title="Findings"
            basis="modelled"
            rows={findings}
            columns={findingColumns}
            keyOf={findingKey}
            onSelect={showFinding}
          />
        )}
        <GapTable analysis={analysis} />
        <CriticalPathTable analysis={analysis} />
      </div>
    </div>
  );
}
