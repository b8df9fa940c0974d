import type { ReactElement } from 'react';
import { idleCauseLabels, type IdleGap } from '../../trace/analysis/index.ts';
import { plural } from '../../trace/format/plural.ts';
import { formatDuration, formatPercent } from '../../trace/format/units.ts';
import { ChartCard } from '../charts/chart-card.tsx';
import { RankChart } from '../charts/lazy-charts.ts';
import { DataTable } from '../components/data-table.tsx';
import { shareOf } from '../components/share-column.tsx';
import type { Column } from '../components/table-model.ts';
import { eventName } from '../inspector/event-link.tsx';
import { currentTrace, revealScope, select } from '../state/index.ts';
import { commandName } from '../timeline/describe.ts';
import { CommandName } from './command-name.tsx';
import { nameColumn } from './name-column.ts';
import type { ViewProps } from './with-analysis.tsx';
import { deviceName } from './wording.ts';

const causeColours = {
  compile: 'compile',
  sync: 'wait',
  host: 'host',
  launch: 'series-1',
  barrier: 'barrier',
  unknown: 'border-strong',
};

function showGap({ startUs, durationUs, nextCommand }: IdleGap): void {
  select({ table: 'commands', row: nextCommand });
  revealScope({ axis: 'time', start: startUs - durationUs / 4, end: startUs + durationUs * 1.25 });
}

const gapColumns: Column<IdleGap>[] = [
  { title: 'Length', unit: 'us', widthPx: 68, value: (gap) => gap.durationUs },
  {
    title: 'Cause',
    value: ({ cause, culprit }) => idleCauseLabels[cause] + (culprit ? `: ${eventName(culprit)}` : ''),
  },
  nameColumn(
    'Before',
    (gap) => commandName(currentTrace(), gap.nextCommand),
    (gap) => <CommandName row={gap.nextCommand} />,
  ),
];

export function IdleChart({ analysis }: ViewProps): ReactElement | null {
  const { idle, gpu } = analysis;
  if (!idle?.longest.length) return null;
  const title = `Why the ${deviceName(analysis).replace('Device', 'device')} was idle`;
  const ranks = idle.byCause.map(({ cause, timeUs, gaps }) => ({
    name: `${idleCauseLabels[cause]}: the main cause of ${plural(gaps, 'gap')}`,
    label: idleCauseLabels[cause],
    value: timeUs,
    valueText: `${formatDuration(timeUs)} · ${formatPercent(shareOf(timeUs, gpu.idleUs))}`,
    colour: `var(--${causeColours[cause]})`,
    onPick: (): void => {
      const gap = idle.longest.find((gap) => gap.cause === cause);
      if (gap) showGap(gap);
    },
  }));
  return (
    <ChartCard title={title} basis="modelled" note={formatDuration(gpu.idleUs)}>
      {(size) => <RankChart title={title} ranks={ranks} {...size} />}
    </ChartCard>
  );
}

export function GapTable({ analysis: { idle } }: ViewProps): ReactElement | null {
  if (!idle?.longest.length) return null;
  return (
    <DataTable
      title="Longest gaps"
      basis="measured"
      rows={idle.longest}
      columns={gapColumns}
      keyOf={(gap) => String(gap.nextCommand)}
      onSelect={showGap}
    />
  );
}
