import { Avoidable, CommandFlag, NO_ROW } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { firstEdgeInto } from '../../store/edge-lookup.ts';
import { knownOrNull } from '../math/statistics.ts';
import type { CommandExplanation, CriticalPath, Link } from '../results/graph.ts';
import { enqueuedUs } from '../view/command-times.ts';
import { barrierAvoidability, forcingEdge } from './barrier-causes.ts';
import { explainWait, previousOnQueue } from './explain-wait.ts';
import { describeLink, linkOf } from './links.ts';

const LISTED_LINKS = 200;

/** Reads each table at most once and builds no index, so it can run on every click. */
export function explainCommand(trace: Trace, row: number, path: CriticalPath | null): CommandExplanation {
  const { commands, edges } = trace;
  const first = firstEdgeInto(trace, row);
  const end = firstEdgeInto(trace, row + 1);
  const waitedOnBy: Link[] = [];
  let waitedOnByCount = 0;
  for (let edge = end; edge < edges.count; edge++) {
    if (edges.from[edge] === row && waitedOnByCount++ < LISTED_LINKS)
      waitedOnBy.push(linkOf(trace, edge, 'to'));
  }
  const previous = previousOnQueue(trace, row);
  const queueFreeUs = commands.startUs[previous] + commands.durationUs[previous];
  return {
    waited: explainWait(trace, row, previous),
    queuedUs: knownOrNull(Math.max(0, commands.startUs[row] - enqueuedUs(trace, row))),
    idleBeforeUs: knownOrNull(Math.max(0, commands.startUs[row] - queueFreeUs)),
    slackUs: knownOrNull(path?.slackUs[row]),
    isOnCriticalPath: path?.isOnPath[row] === 1,
    waitsFor: Array.from({ length: Math.min(end - first, LISTED_LINKS) }, (_, index) =>
      linkOf(trace, first + index, 'from'),
    ),
    waitsForCount: end - first,
    waitedOnBy,
    waitedOnByCount,
    hostWaits: waitsNaming(trace, row),
    barrier: commands.flags[row] & CommandFlag.barrier ? explainBarrier(trace, row, first, end) : null,
  };
}

function waitsNaming({ syncTargets, syncs }: Trace, row: number): number[] {
  const spans: number[] = [];
  for (let target = 0; target < syncTargets.count && spans.length < LISTED_LINKS; target++) {
    if (syncTargets.command[target] === row) spans.push(syncs.span[syncTargets.sync[target]]);
  }
  return spans.filter((span) => span !== NO_ROW);
}

function explainBarrier(
  trace: Trace,
  row: number,
  first: number,
  end: number,
): CommandExplanation['barrier'] {
  let previousBarrier = Math.max(0, row - 1);
  while (previousBarrier > 0 && !(trace.commands.flags[previousBarrier] & CommandFlag.barrier))
    previousBarrier--;
  const edge = forcingEdge(trace, first, end, previousBarrier);
  if (edge === NO_ROW) return { text: unforcedBarrierText(trace), forcedBy: null, isAvoidable: false };
  const forcedBy = linkOf(trace, edge, 'from');
  const isAvoidable = barrierAvoidability(trace, edge) !== Avoidable.no;
  const text = `Forced by ${describeLink(trace, forcedBy)}.${isAvoidable ? ' It would go with that avoidable edge.' : ''}`;
  return { text, forcedBy, isAvoidable };
}

function unforcedBarrierText({ info }: Trace): string {
  if (info.barriers === 'modelled')
    return 'No dependency forces it. The runtime adds one after it clears a new resource, and where a resource changes state.';
  if (info.dependencies === 'complete') return 'This command depends on nothing since the last barrier.';
  return 'The log does not say which command this barrier waits for.';
}
