import { type ReactElement, useMemo } from 'react';
import type { KernelStats } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount, formatDuration } from '../../trace/format/units.ts';
import { linearAxis, XyCard } from '../charts/xy-card.tsx';
import { basisOf } from '../components/basis.tsx';
import { Card } from '../components/card.tsx';
import { DataTable } from '../components/data-table.tsx';
import { KernelName } from '../components/kernel-name.tsx';
import { shareColumn, shareOf } from '../components/share-column.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, reveal, setHighlight, useView } from '../state/index.ts';
import { kernelColour } from '../theme/palette.ts';
import { commandName } from '../timeline/describe.ts';
import { NoData } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';

/** Marks every run of the kernel on the timeline, and goes to one. */
export function showKernel({ name }: KernelStats, row: number): void {
  setHighlight({ by: 'name', name });
  reveal({ table: 'commands', row });
}

/** The full name follows the short one, which several kernels may share. */
function NameCell({ name }: { name: string }): ReactElement {
  return (
    <span className="named">
      <KernelName name={name} />
      {name !== shortName(name) && <span className="full-name muted truncate">{name}</span>}
    </span>
  );
}

function columnsOf(totalUs: number | null): Column<KernelStats>[] {
  return [
    { title: 'Kernel', value: ({ name }) => name, cell: ({ name }) => <NameCell name={name} /> },
    { title: 'Count', unit: 'count', value: (kernel) => kernel.count },
    { title: 'Total', unit: 'us', value: (kernel) => kernel.timeUs },
    shareColumn(
      'Share',
      ({ timeUs }) => shareOf(timeUs, totalUs),
      ({ name }) => kernelColour(name),
    ),
    { title: 'Median', unit: 'us', value: (kernel) => kernel.medianUs },
    { title: 'p95', unit: 'us', value: (kernel) => kernel.p95Us },
  ];
}

function Histogram({ kernel }: { kernel: KernelStats }): ReactElement {
  const { name, histogram, minUs, maxUs, medianUs, p95Us, slowestCommand, timedCount } = kernel;
  const card = { title: 'Durations', area: 'chart', basis: basisOf(minUs) };
  if (minUs === null || maxUs === null || slowestCommand === null) {
    return (
      <Card {...card}>
        <NoData topic="times" />
      </Card>
    );
  }
  // Runs that all took the same time get one bin of some width.
  const counts = maxUs > minUs ? histogram : [timedCount];
  const binUs = (maxUs - minUs) / counts.length || minUs / 10 || 1;
  const points = [...counts, counts.at(-1)!].map((runs, bin) => ({ x: minUs + bin * binUs, runs }));
  const describe = (index: number): string => {
    const bin = Math.min(index, counts.length - 1);
    return `${formatDuration(points[bin].x)} to ${formatDuration(points[bin + 1].x)}`;
  };
  return (
    <XyCard
      {...card}
      actions={
        <button
          type="button"
          className="button quiet link"
          onClick={() => showKernel(kernel, slowestCommand)}
        >
          Slowest
        </button>
      }
      points={points}
      plots={[
        {
          key: 'runs',
          label: shortName(name),
          value: `${formatCount(timedCount)} timed, ${formatDuration(minUs)} to ${formatDuration(maxUs)}`,
          colour: kernelColour(name),
          shape: 'stack',
        },
      ]}
      unit="count"
      isStepped
      x={linearAxis(minUs, points.at(-1)!.x, 'us', describe)}
      markers={
        timedCount > 1
          ? [
              { x: medianUs!, label: 'median' },
              { x: p95Us!, label: 'p95' },
            ]
          : []
      }
    />
  );
}

export function KernelsView({ analysis: { kernels } }: ViewProps): ReactElement {
  const columns = useMemo(() => columnsOf(kernels.timeUs), [kernels.timeUs]);
  const selectedName = useView(({ selection }) =>
    selection?.table === 'commands' ? commandName(currentTrace(), selection.row) : null,
  );
  const charted = kernels.byName.find(({ name }) => name === selectedName) ?? kernels.byName[0];
  const histogram = useMemo(() => charted && <Histogram kernel={charted} />, [charted]);
  if (kernels.count === 0) return <NoData topic="kernels" />;
  return (
    <div className="card-grid kernels-view">
      <DataTable
        title="Kernels"
        area="table"
        note={`${formatCount(kernels.byName.length)} distinct`}
        basis="measured"
        rows={kernels.byName}
        columns={columns}
        keyOf={({ name }) => name}
        selectedKey={selectedName}
        onSelect={(kernel) => showKernel(kernel, kernel.firstCommand)}
      />
      {histogram}
    </div>
  );
}
