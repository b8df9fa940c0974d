import { Avoidable, NO_ROW } from '../../model/kinds.ts';
import type { Table } from '../../model/schema.ts';
import type { TraceView } from '../view/trace-view.ts';

/** How far an avoidable edge is followed back to the true dependency that it stands in for. */
const INHERITED_EDGES = 16;

/** The edges between the commands of a view. */
export interface CommandGraph {
  view: TraceView;
  /** The edges into row `r` are `firstEdge[r]` up to `firstEdge[r + 1]`. */
  firstEdge: Int32Array;
  /** By edge: its source, or `NO_ROW` if that is outside the view. */
  from: Int32Array;
  /** The same, were the avoidable edges gone. It is `from` itself where there are none. */
  trueFrom: Int32Array;
}

export function graphOf(view: TraceView): CommandGraph {
  const { commands, edges } = view.trace;
  const firstEdge = new Int32Array(commands.count + 1);
  for (let row = 0, edge = 0; row <= commands.count; row++) {
    while (edge < edges.count && edges.to[edge] < row) edge++;
    firstEdge[row] = edge;
  }
  const allFrom = edges.from.subarray(0, edges.count);
  const from = view.scope === null ? allFrom : allFrom.map((row) => (view.includes[row] ? row : NO_ROW));
  return { view, firstEdge, from, trueFrom: withoutAvoidable(edges, firstEdge, from) };
}

/**
 * A command that only claims to write a buffer hides the real writer from the commands after it, so
 * they take over its own dependency on that buffer. A reused buffer hands nothing on.
 */
function withoutAvoidable(edges: Table<'edges'>, firstEdge: Int32Array, from: Int32Array): Int32Array {
  const { avoidable, resource } = edges;
  let trueFrom = from;
  for (let edge = 0; edge < edges.count; edge++) {
    if (avoidable[edge] === Avoidable.no || from[edge] === NO_ROW) continue;
    if (trueFrom === from) trueFrom = from.slice();
    trueFrom[edge] = NO_ROW;
    if (avoidable[edge] === Avoidable.bufferReuse) continue;
    const end = Math.min(firstEdge[from[edge] + 1], firstEdge[from[edge]] + INHERITED_EDGES);
    for (let earlier = firstEdge[from[edge]]; earlier < end; earlier++) {
      if (resource[earlier] === resource[edge]) trueFrom[edge] = Math.max(trueFrom[edge], trueFrom[earlier]);
    }
  }
  return trueFrom;
}
