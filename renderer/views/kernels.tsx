import { type ReactElement, useMemo } from 'react';
import type { KernelStats } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount } from '../../trace/format/units.ts';
import { showKernel } from '../actions/kernels.ts';
import { DataTable } from '../components/data-table.tsx';
import { KernelName } from '../components/kernel-name.tsx';
import { shareColumn, shareOf } from '../components/share-column.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, useView } from '../state/index.ts';
import { kernelColour } from '../theme/palette.ts';
import { commandName } from '../timeline/describe.ts';
import { Histogram } from './histogram.tsx';
import { nameColumn } from './name-column.ts';
import { NoData } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';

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
    nameColumn(
      'Kernel',
      ({ name }) => name,
      ({ name }) => <NameCell name={name} />,
    ),
    { title: 'Count', unit: 'count', widthPx: 68, value: (kernel) => kernel.count },
    { title: 'Total', unit: 'us', widthPx: 68, value: (kernel) => kernel.timeUs },
    shareColumn(
      'Share',
      ({ timeUs }) => shareOf(timeUs, totalUs),
      ({ name }) => kernelColour(name),
    ),
    { title: 'Median', unit: 'us', widthPx: 68, value: (kernel) => kernel.medianUs },
    { title: 'p95', unit: 'us', widthPx: 68, value: (kernel) => kernel.p95Us },
  ];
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
