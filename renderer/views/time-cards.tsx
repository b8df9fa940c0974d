import type { ReactElement } from 'react';
import type { Analysis, IdleGap, Steps, TimeBreakdown } from '../../trace/analysis/index.ts';
import { idleCauseLabels, scopeOfSteps } from '../../trace/analysis/index.ts';
import { formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';
import { limitTo } from '../actions/scope.ts';
import { ChartCard, Legend } from '../charts/chart-card.tsx';
import { RankChart } from '../charts/lazy-charts.ts';
import { linearAxis, XyCard } from '../charts/xy-card.tsx';
import { Card } from '../components/card.tsx';
import { DataTable } from '../components/data-table.tsx';
import { shareOf } from '../components/share-column.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, reveal, revealScope, select } from '../state/index.ts';
import { commandName } from '../timeline/describe.ts';
import { CommandName } from './command-name.tsx';
import { deviceName } from './wording.ts';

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
    <Card title="Where the time went" area="time" basis="measured" actions={<Legend entries={parts} />}>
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
  { title: 'Cause', value: (gap) => idleCauseLabels[gap.cause] },
  {
    title: 'Before',
    value: (gap) => commandName(currentTrace(), gap.nextCommand),
    cell: (gap) => <CommandName row={gap.nextCommand} />,
  },
];

export function IdleCards({ analysis }: { analysis: Analysis }): ReactElement | null {
  const { idle, gpu } = analysis;
  if (!idle?.longest.length) return null;
  const title = `Why the ${deviceName(analysis).replace('Device', 'device')} was idle`;
  const ranks = idle.byCause.map(({ cause, timeUs, gaps }) => ({
    name: `${idleCauseLabels[cause]}: the main cause of ${formatCount(gaps)} gaps`,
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
    <>
      <ChartCard title={title} basis="modelled">
        {(size) => <RankChart title={title} ranks={ranks} {...size} />}
      </ChartCard>
      <DataTable
        title="Longest gaps"
        basis="measured"
        rows={idle.longest}
        columns={gapColumns}
        keyOf={(gap) => String(gap.nextCommand)}
        onSelect={showGap}
      />
    </>
  );
}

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
    points.push({ x: first + 1, length });
  }
  points.push({ ...points[points.length - 1], x: count + 1 });
  const firstOf = (index: number): number => Math.min(index, points.length - 2) * stride;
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
      x={linearAxis(1, count + 1, 'count', describe)}
      markers={warmUpCount > 0 ? [{ x: warmUpCount + 1, label: 'warm-up ends' }] : []}
      onPick={(from, to) => limitTo(scopeOfSteps(steps, firstOf(from), lastOf(to)))}
    />
  );
}

type PathPart = NonNullable<Analysis['criticalPath']>['byName'][number];

const pathColumns: Column<PathPart>[] = [
  { title: 'Command', value: (part) => part.name, cell: (part) => <CommandName row={part.firstCommand} /> },
  { title: 'Count', unit: 'count', widthPx: 62, value: (part) => part.count },
  { title: 'Time', unit: 'us', value: (part) => part.timeUs },
];

export function CriticalPathTable({
  analysis: { criticalPath: path },
}: {
  analysis: Analysis;
}): ReactElement | null {
  if (path === null) return null;
  const note = [
    path.lengthUs === null ? `${formatCount(path.count)} commands` : formatDuration(path.lengthUs),
    path.parallelism !== null && `${path.parallelism.toFixed(1)}× parallelism`,
  ];
  return (
    <DataTable
      title="Critical path"
      basis="modelled"
      note={note.filter(Boolean).join(' · ')}
      rows={path.byName}
      columns={pathColumns}
      keyOf={(part) => part.name}
      onSelect={(part) => reveal({ table: 'commands', row: part.firstCommand })}
    />
  );
}
