import type { ReactElement } from 'react';
import type { MemoryGroup, TransferTotals } from '../../trace/analysis/index.ts';
import { formatBytes, formatCount, formatDuration } from '../../trace/format/units.ts';
import { SeriesCard } from '../charts/series-card.tsx';
import { runningTotals } from '../charts/series.ts';
import type { Plot } from '../charts/xy-chart.tsx';
import { DataTable } from '../components/data-table.tsx';
import { Figure } from '../components/figure.tsx';
import type { Column } from '../components/table-model.ts';
import { reveal } from '../state/index.ts';
import { NoData, NoDataCard } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';
import { shortLocation } from './wording.ts';

const columns: Column<MemoryGroup>[] = [
  { title: 'Label', value: (group) => group.label },
  { title: 'Source', value: (group) => group.source, cell: ({ source }) => shortLocation(source!) },
  { title: 'Count', unit: 'count', widthPx: 62, value: (group) => group.allocations },
  { title: 'Allocated', unit: 'bytes', value: (group) => group.allocatedBytes },
  { title: 'Peak', unit: 'bytes', value: (group) => group.peakBytes },
  { title: 'At end', unit: 'bytes', value: (group) => group.liveBytesAtEnd },
];

const memoryPlots: Plot[] = [
  { key: 'peakBytes', label: 'peak in the interval', colour: 'var(--series-4)', shape: 'line' },
  { key: 'liveBytes', label: 'in use at its end', colour: 'var(--series-1)', shape: 'area' },
];

const transferPlots: Plot[] = [
  { key: 'uploadBytes', label: 'uploaded', colour: 'var(--series-3)', shape: 'area' },
  { key: 'readbackBytes', label: 'read back', colour: 'var(--series-2)', shape: 'dashed' },
];

function TransferFigure({ label, totals }: { label: string; totals: TransferTotals }): ReactElement | null {
  const { count, bytes, timeUs } = totals;
  if (count === 0) return null;
  const detail = [bytes !== null && formatBytes(bytes), timeUs !== null && formatDuration(timeUs)];
  return <Figure label={label} value={formatCount(count)} detail={detail.filter(Boolean).join(' · ')} />;
}

export function MemoryView({ analysis: { memory, transfers } }: ViewProps): ReactElement {
  const plots = transferPlots.filter((_, index) => [transfers.uploads, transfers.readbacks][index].bytes);
  const hasTransfers = plots.length > 0;
  const hasMemory = memory.peakBytes !== null;
  if (!hasMemory && !hasTransfers) return <NoData topic="memory" />;
  const { peakAllocation } = memory;
  return (
    <div
      className={hasMemory && hasTransfers ? 'card-grid memory-view with-transfers' : 'card-grid memory-view'}
    >
      <div className="figure-row">
        <Figure label="Peak" value={formatBytes(memory.peakBytes)} />
        <Figure label="In use at the end" value={formatBytes(memory.liveBytesAtEnd)} />
        <Figure label="Allocations" value={formatCount(memory.allocations)} />
        <TransferFigure label="Uploads" totals={transfers.uploads} />
        <TransferFigure label="Readbacks" totals={transfers.readbacks} />
        <TransferFigure label="Copies" totals={transfers.copies} />
      </div>
      {hasMemory && (
        <SeriesCard
          title="Device memory"
          area="chart"
          basis="measured"
          actions={
            peakAllocation !== null && (
              <button
                type="button"
                className="button quiet link"
                onClick={() => reveal({ table: 'allocations', row: peakAllocation })}
              >
                Peak
              </button>
            )
          }
          series={memory.overTime}
          plots={memoryPlots}
          unit="bytes"
        />
      )}
      {hasTransfers && (
        <SeriesCard
          title="Transfers"
          area={hasMemory ? 'transfers' : 'chart'}
          note="running total"
          basis="measured"
          series={runningTotals(transfers.overTime, ['uploadBytes', 'readbackBytes'])}
          isRunningTotal
          plots={plots}
          unit="bytes"
        />
      )}
      {hasMemory ? (
        <DataTable
          title="Memory by label"
          area="table"
          empty="The source gives totals, not single allocations."
          rows={memory.byLabel}
          columns={columns}
          keyOf={(group) => String(group.firstAllocation)}
          onSelect={(group) => reveal({ table: 'allocations', row: group.firstAllocation })}
        />
      ) : (
        <NoDataCard title="Device memory" area="table" topic="memory" />
      )}
    </div>
  );
}
