import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { flowSpans } from '../../trace/store/flow-spans.ts';

/** Rows of `trace.commands` for the first two, and of `trace.spans` for the ends of its flows. */
export type SpanRelations = Record<'enqueued' | 'awaited' | 'comesFrom' | 'leadsTo', number[]>;

/** What a host span is tied to, up to about `most` of each kind. */
export function spanRelations(trace: Trace, span: number, most: number): SpanRelations {
  const { commands, syncs, syncTargets } = trace;
  // A typed array's own search is fast enough for a click.
  const rowsHolding = (value: number, column: Int32Array, count = column.length): number[] => {
    const used = column.subarray(0, count);
    const rows = [];
    for (let at = used.indexOf(value); at >= 0 && rows.length < most; at = used.indexOf(value, at + 1)) {
      rows.push(at);
    }
    return rows;
  };
  const acrossFlows = (nearEnds: Int32Array, farEnds: Int32Array): number[] =>
    rowsHolding(span, nearEnds)
      .map((flow) => farEnds[flow])
      .filter((far) => far !== NO_ROW && far !== span);
  const { from, to } = flowSpans(trace);
  return {
    enqueued: rowsHolding(span, commands.launch, commands.count),
    awaited: rowsHolding(span, syncs.span, syncs.count)
      .flatMap((sync) => rowsHolding(sync, syncTargets.sync, syncTargets.count))
      .map((target) => syncTargets.command[target]),
    comesFrom: acrossFlows(to, from),
    leadsTo: acrossFlows(from, to),
  };
}
