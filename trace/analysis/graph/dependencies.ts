import { Avoidable, EdgeReason, kindNames, NO_ROW } from '../../model/kinds.ts';
import type { Dependencies } from '../results/graph.ts';
import type { CommandGraph } from './command-graph.ts';
import type { Ordering } from './ordering.ts';

export const reasonNames = kindNames(EdgeReason);
export const avoidableNames = kindNames(Avoidable);

export function dependenciesOf({ view, from }: CommandGraph, { depth }: Ordering): Dependencies {
  const { edges, info } = view.trace;
  const known = info.dependencies;
  if (known === 'unknown')
    return { known, edges: null, depth: null, width: null, byReason: [], avoidable: [] };
  const byReason = new Int32Array(reasonNames.length);
  const byAvoidable = new Int32Array(avoidableNames.length);
  for (let edge = 0; edge < edges.count; edge++) {
    if (from[edge] === NO_ROW || view.includes[edges.to[edge]] === 0) continue;
    byReason[edges.reason[edge]]++;
    byAvoidable[edges.avoidable[edge]]++;
  }
  return {
    known,
    edges: byReason.reduce((sum, count) => sum + count),
    depth,
    width: depth === 0 ? null : view.commands.length / depth,
    byReason: reasonNames
      .map((reason, kind) => ({ reason, edges: byReason[kind] }))
      .filter((row) => row.edges > 0),
    avoidable: avoidableNames
      .map((why, kind) => ({ why, edges: byAvoidable[kind] }))
      .filter((row) => row.why !== 'no' && row.edges > 0),
  };
}
