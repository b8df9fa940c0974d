import { Avoidable, CommandFlag, NO_ROW } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import type { BarrierCause } from '../results/graph.ts';
import type { CommandGraph } from './command-graph.ts';
import { avoidableNames, reasonNames } from './dependencies.ts';

const LISTED_CAUSES = 200;

/**
 * Of the edges `first..end` into a command, the one that forced its barrier, or `NO_ROW`: a true one
 * before an avoidable one, then the latest. A queue's barrier settles everything before it, so only
 * sources from `previousBarrier` on count. A modelled one settles only its own resources.
 */
export function forcingEdge(
  { edges, info }: Trace,
  first: number,
  end: number,
  previousBarrier: number,
): number {
  const earliest = info.barriers === 'modelled' ? 0 : previousBarrier;
  let best = NO_ROW;
  let bestRank = -1;
  for (let edge = first; edge < end; edge++) {
    if (edges.from[edge] < earliest) continue;
    const rank = edges.from[edge] + (edges.avoidable[edge] === Avoidable.no ? edges.to[edge] : 0);
    if (rank <= bestRank) continue;
    best = edge;
    bestRank = rank;
  }
  return best;
}

/** Dawn puts a barrier before every write, to a fresh buffer too, so losing an edge removes none of its own. */
export function barrierAvoidability({ edges, info }: Trace, edge: number): number {
  return edge === NO_ROW || info.barriers === 'modelled' ? Avoidable.no : edges.avoidable[edge];
}

/** Barriers with the same names on each side, resource label, reason and avoidability. */
interface Group {
  fromName: number;
  toName: number;
  label: number;
  kinds: number;
  count: number;
  firstRow: number;
  firstEdge: number;
  /** Another group with the same hash. */
  next: Group | undefined;
}

/** The commonest causes, and how many of all the barriers are avoidable. */
export function barrierCausesOf({ view, firstEdge }: CommandGraph): {
  causes: BarrierCause[];
  avoidable: number;
} {
  const { trace } = view;
  const { commands, edges, resources } = trace;
  const byHash = new Map<number, Group>();
  const groups: Group[] = [];
  let avoidable = 0;
  let previousBarrier = 0;
  for (let row = 0; row < commands.count; row++) {
    if ((commands.flags[row] & CommandFlag.barrier) === 0) continue;
    const earliest = previousBarrier;
    previousBarrier = row;
    if (view.includes[row] === 0) continue;
    const edge = forcingEdge(trace, firstEdge[row], firstEdge[row + 1], earliest);
    const why = barrierAvoidability(trace, edge);
    if (why !== Avoidable.no) avoidable++;
    const toName = commands.name[row];
    const fromName = edge === NO_ROW ? -1 : commands.name[edges.from[edge]];
    const label =
      edge === NO_ROW || edges.resource[edge] === NO_ROW ? -1 : resources.label[edges.resource[edge]];
    const kinds = edge === NO_ROW ? -1 : edges.reason[edge] * 16 + why;
    const mixed = Math.imul(Math.imul(Math.imul(toName, 40_499) ^ fromName, 65_599) ^ label, 92_821) ^ kinds;
    const hash = mixed >> 2;
    let group = byHash.get(hash);
    while (
      group &&
      (group.toName !== toName ||
        group.fromName !== fromName ||
        group.label !== label ||
        group.kinds !== kinds)
    ) {
      group = group.next;
    }
    if (group === undefined) {
      group = {
        fromName,
        toName,
        label,
        kinds,
        count: 0,
        firstRow: row,
        firstEdge: edge,
        next: byHash.get(hash),
      };
      byHash.set(hash, group);
      groups.push(group);
    }
    group.count++;
  }
  const commonest = groups.sort((a, b) => b.count - a.count).slice(0, LISTED_CAUSES);
  return { causes: commonest.map((group) => causeOf(trace, group)), avoidable };
}

function causeOf(trace: Trace, { count, firstRow: row, firstEdge: edge }: Group): BarrierCause {
  const { commands, edges, resources, strings } = trace;
  const resource = edge === NO_ROW ? NO_ROW : edges.resource[edge];
  return {
    from: edge === NO_ROW ? null : strings[commands.name[edges.from[edge]]],
    to: strings[commands.name[row]],
    resource: resource === NO_ROW ? null : strings[resources.label[resource]] || 'unlabelled',
    reason: edge === NO_ROW ? null : reasonNames[edges.reason[edge]],
    avoidable: avoidableNames[barrierAvoidability(trace, edge)],
    count,
    firstCommand: row,
  };
}
