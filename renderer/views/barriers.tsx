import type { ReactElement } from 'react';
import type { BarrierCause } from '../../trace/analysis/index.ts';
import { formatCount } from '../../trace/format/units.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';
import { DataTable } from '../components/data-table.tsx';
import { Figure } from '../components/figure.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, reveal } from '../state/index.ts';
import { BarrierChart } from './barrier-chart.tsx';
import { CommandName } from './command-name.tsx';
import { nameColumn } from './name-column.ts';
import { hasData, NoData } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';
import { barrierBasis, words } from './wording.ts';

/** The command that the first of these barriers waited for. */
function sourceOf({ firstCommand, from }: BarrierCause): number {
  const trace = currentTrace();
  const sources = trace.edges.from.subarray(
    firstEdgeInto(trace, firstCommand),
    firstEdgeInto(trace, firstCommand + 1),
  );
  return sources.findLast((row) => trace.strings[trace.commands.name[row]] === from) ?? firstCommand;
}

const columns: Column<BarrierCause>[] = [
  { title: 'Count', unit: 'count', widthPx: 56, value: (cause) => cause.count },
  nameColumn(
    'Before',
    (cause) => cause.to,
    (cause) => <CommandName row={cause.firstCommand} />,
  ),
  nameColumn(
    'Waits for',
    (cause) => cause.from,
    (cause) => <CommandName row={sourceOf(cause)} />,
  ),
  { title: 'Resource', value: (cause) => cause.resource },
  { title: 'Reason', widthPx: 112, value: ({ reason }) => reason && words(reason) },
  {
    title: 'Avoidable',
    widthPx: 100,
    value: ({ from, avoidable }) => (from === null ? null : words(avoidable)),
    cell: ({ avoidable }) => (
      <span className={avoidable === 'no' ? 'muted' : 'badge warning'}>{words(avoidable)}</span>
    ),
  },
];

function BarrierFigures({ analysis }: ViewProps): ReactElement {
  const { barriers, dependencies } = analysis;
  const { issued, needed, minimum, runtime, avoidable, withoutAvoidable: fewer } = barriers;
  const orMore = barriers.isLowerBound ? 'or more' : undefined;
  const modelled = (label: string, count: number | null, help: string, detail?: string): ReactElement => (
    <Figure label={label} value={formatCount(count)} basis="modelled" help={help} detail={detail} />
  );
  return (
    <div className="figure-row">
      <Figure
        label="Issued"
        value={formatCount(issued)}
        basis={barrierBasis(analysis)}
        help="What the runtime or the engine put in"
      />
      {modelled('Needed', needed, 'What this order of commands requires', orMore)}
      {modelled(
        'Minimum',
        minimum,
        'The fewest for any order: the commands on the longest chain, less one',
        orMore,
      )}
      {runtime !== null &&
        modelled('Runtime', runtime, "The barriers that the WebGPU runtime adds beneath the engine's own")}
      {modelled('Avoidable', avoidable, 'Issued barriers that only avoidable dependencies force')}
      {fewer &&
        (fewer.needed !== needed || fewer.minimum !== minimum) &&
        modelled(
          'Without avoidable edges',
          fewer.needed,
          'What would be left if the avoidable dependencies were gone',
          `needed · ${formatCount(fewer.minimum)} minimum`,
        )}
      <Figure
        label="Dependencies"
        value={formatCount(dependencies.edges)}
        detail={`depth ${formatCount(dependencies.depth)}`}
      />
    </div>
  );
}

export function BarriersView({ analysis }: ViewProps): ReactElement {
  const { barriers, info } = analysis;
  if (!hasData('barriers', analysis)) return <NoData topic="barriers" />;
  const isDawn = info.runtime === 'webgpu' && info.adapter?.backend !== 'metal';
  return (
    <div className="card-grid barriers-view">
      <BarrierFigures analysis={analysis} />
      <BarrierChart analysis={analysis} />
      <DataTable
        title="What forced them"
        area="table"
        note={isDawn ? 'On Dawn, fusing helps; reordering does not' : undefined}
        rows={barriers.causes}
        columns={columns}
        keyOf={(cause) => String(cause.firstCommand)}
        onSelect={(cause) => reveal({ table: 'commands', row: cause.firstCommand })}
        empty={
          barriers.issued === null
            ? 'The source does not say where barriers were issued.'
            : 'No barrier was issued.'
        }
      />
    </div>
  );
}
