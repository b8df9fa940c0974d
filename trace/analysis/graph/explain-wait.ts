import { formatDuration } from '../../format/units.ts';
import { NO_ROW, SpanKind, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { firstEdgeInto } from '../../store/edge-lookup.ts';
import type { CommandExplanation } from '../results/graph.ts';
import { LAUNCH_LATENCY_US } from '../time/idle.ts';
import { enqueuedUs } from '../view/command-times.ts';
import { commandName, describeLink, linkOf } from './links.ts';

type Waited = CommandExplanation['waited'];

/** The last timed command before this one on its queue, or `NO_ROW`. */
export function previousOnQueue({ commands }: Trace, row: number): number {
  let previous = row - 1;
  while (
    previous >= 0 &&
    (commands.track[previous] !== commands.track[row] || Number.isNaN(commands.durationUs[previous]))
  ) {
    previous--;
  }
  return previous;
}

/** Whichever came last before its start: a dependency, the command ahead of it, or the host's submit. */
export function explainWait(trace: Trace, row: number, previous: number): Waited {
  const { commands, edges } = trace;
  const endOf = (command: number): number => commands.startUs[command] + commands.durationUs[command];
  const startUs = commands.startUs[row];
  let lastEdge = NO_ROW;
  for (let edge = firstEdgeInto(trace, row); edge < edges.count && edges.to[edge] === row; edge++) {
    const [source, rival] = [edges.from[edge], edges.from[lastEdge]];
    const bothTimed = !Number.isNaN(endOf(source) + endOf(rival));
    if (lastEdge === NO_ROW || (bothTimed ? endOf(source) > endOf(rival) : source > rival)) lastEdge = edge;
  }
  if (Number.isNaN(startUs)) return lastEdge === NO_ROW ? null : dependencyWait(trace, lastEdge);

  const orNever = (timeUs: number): number => (Number.isNaN(timeUs) ? -Infinity : timeUs);
  const dependencyUs = orNever(endOf(edges.from[lastEdge]));
  const queueUs = endOf(previous) <= startUs ? endOf(previous) : -Infinity;
  const deviceReadyUs = Math.max(dependencyUs, queueUs);
  const submittedUs = Math.min(startUs, submitTimeUs(trace, row));
  if (submittedUs > deviceReadyUs) return hostWait(trace, row, deviceReadyUs, submittedUs);
  if (deviceReadyUs === -Infinity) return null;
  if (Number.isNaN(submittedUs) && startUs - deviceReadyUs > LAUNCH_LATENCY_US) {
    const idle = `The queue was free ${formatDuration(startUs - deviceReadyUs)} before it started`;
    return blockedWait(trace, deviceReadyUs, startUs, idle);
  }
  if (dependencyUs >= queueUs) return dependencyWait(trace, lastEdge);
  const text = `It was behind ${commandName(trace, previous)} #${commands.stamp[previous]} in the queue.`;
  return { cause: 'queue', text, on: { table: 'commands', row: previous } };
}

function dependencyWait(trace: Trace, edge: number): Waited {
  const link = linkOf(trace, edge, 'from');
  const text = `It waited for ${describeLink(trace, link)}.`;
  return { cause: 'dependency', text, on: { table: 'commands', row: link.command } };
}

function submitTimeUs(trace: Trace, row: number): number {
  const { syncs, spans, info } = trace;
  for (let sync = 0; info.runtime === 'webgpu' && sync < syncs.count; sync++) {
    if (syncs.kind[sync] !== SyncKind.flush || syncs.after[sync] < row) continue;
    if (spans.startUs[syncs.span[sync]] > enqueuedUs(trace, row)) return spans.startUs[syncs.span[sync]];
    break;
  }
  return enqueuedUs(trace, row);
}

function hostWait(trace: Trace, row: number, deviceReadyUs: number, submittedUs: number): Waited {
  const { commands, bounds } = trace;
  const fromUs = Math.max(deviceReadyUs, bounds?.startUs ?? submittedUs);
  const lateUs = submittedUs - fromUs;
  const launchUs = commands.startUs[row] - submittedUs;
  const on = commands.launch[row] === NO_ROW ? null : { table: 'spans' as const, row: commands.launch[row] };
  if (launchUs > lateUs) {
    return {
      cause: 'launch',
      text: `The queue was free, and the launch took ${formatDuration(launchUs)}.`,
      on,
    };
  }
  const late = `The queue was free ${formatDuration(lateUs)} before the host submitted it`;
  return blockedWait(trace, fromUs, submittedUs, late) ?? { cause: 'host', text: `${late}.`, on };
}

/** Names the compile or wait that took most of this time, if one took a quarter. */
function blockedWait({ spans, strings }: Trace, fromUs: number, toUs: number, lead: string): Waited {
  let blocker = NO_ROW;
  let blockedUs = (toUs - fromUs) / 4;
  for (let span = 0; span < spans.count; span++) {
    if (spans.kind[span] !== SpanKind.compile && spans.kind[span] !== SpanKind.wait) continue;
    const overlapUs =
      Math.min(toUs, spans.startUs[span] + spans.durationUs[span]) - Math.max(fromUs, spans.startUs[span]);
    if (!(overlapUs > blockedUs)) continue;
    blocker = span;
    blockedUs = overlapUs;
  }
  if (blocker === NO_ROW) return null;
  const isCompile = spans.kind[blocker] === SpanKind.compile;
  return {
    cause: isCompile ? 'compile' : 'sync',
    text: `${lead}. The host spent ${formatDuration(blockedUs)} of that ${isCompile ? 'compiling' : 'waiting'} (${strings[spans.name[blocker]]}).`,
    on: { table: 'spans', row: blocker },
  };
}
