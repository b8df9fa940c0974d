import type { ReactElement } from 'react';
import type { BarrierCause } from '../../trace/analysis/index.ts';
import { formatCount } from '../../trace/format/units.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';
import { DataTable } from '../components/data-table.tsx';
import { Figure } from '../components/figure.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, reveal } from '../state/index.ts';
import { BarrierChart } from './barrier-chart.tsx';
import { hasData, NoData } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';
import { barrierBasis, words } from './wording.ts';
import { CommandName } from './command-name.tsx';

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
  { title: 'Before', value: (cause) => cause.to, cell: (cause) => <CommandName row={cause.firstCommand} /> },
  {
    title: 'Waits for',
    value: (cause) => cause.from,
    cell: (cause) => <CommandName row={sourceOf(cause)} />,
  },
  { title: 'Resource', value: (cause) => cause.resource },
  { title: 'Reason', widthPx: 112, value: ({ reason }) => reason && words(reason) },
  {
    title: 'Avoidable',
    widthPx: 108,
    value: ({ from, avoidable }) => (from === null ? null : words(avoidable)),
    cell: ({ avoidable }) => (
      <span className={avoidable === 'no' ? 'muted' : 'badge warning'}>{words(avoidable)}</span>
    ),
  },
];

export function BarriersView({ analysis }: ViewProps): ReactElement {
  const { barriers, dependencies, info } = analysis;
  if (!hasData('barriers', analysis)) return <NoData topic="barriers" />;
  const detail = barriers.isLowerBound ? 'or more' : undefined;
  const isDawn = info.runtime === 'webgpu' && info.adapter?.backend !== 'metal';
  const { withoutAvoidable } = barriers;
  return (
    <div className="card-grid barriers-view">
      <div className="figure-row">
        <Figure
          label="Issued"
          value={formatCount(barriers.issued)}
          basis={barrierBasis(analysis)}
          help="What the runtime or the engine put in"
        />
        <Figure
          label="Needed"
          value={formatCount(barriers.needed)}
          basis="modelled"
          detail={detail}
          help="What this order of commands requires"
        />
        <Figure
          label="Minimum"
          value={formatCount(barriers.minimum)}
          basis="modelled"
          detail={detail}
          help="The fewest for any order: the commands on the longest chain, less one"
        />
        {barriers.runtime !== null && (
          <Figure
            label="Runtime"
            value={formatCount(barriers.runtime)}
            basis="modelled"
            help="The barriers that the WebGPU runtime adds beneath the engine's own"
          />
        )}
        <Figure
          label="Avoidable"
          value={formatCount(barriers.avoidable)}
          basis="modelled"
          help="Issued barriers that only avoidable dependencies force"
        />
        {withoutAvoidable &&
          withoutAvoidable.needed + withoutAvoidable.minimum < barriers.needed! + barriers.minimum! && (
            <Figure
              label="Without avoidable edges"
              value={formatCount(withoutAvoidable.needed)}
              basis="modelled"
              detail={`needed · ${formatCount(withoutAvoidable.minimum)} minimum`}
            />
          )}
        <Figure
          label="Dependencies"
          value={formatCount(dependencies.edges)}
          detail={`depth ${formatCount(dependencies.depth)}`}
        />
      </div>
      <BarrierChart analysis={analysis} />
      <DataTable
        title="What forced them"
        area="table"
        note={isDawn ? 'Fusing dispatches removes Dawn’s barriers; reordering does not' : undefined}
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
