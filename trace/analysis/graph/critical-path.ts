import { NO_ROW } from '../../model/kinds.ts';
import { groupRows, rowsOfKind } from '../math/rows.ts';
import { sumOf } from '../math/statistics.ts';
import type { CriticalPath } from '../results/graph.ts';
import type { HostWaits } from '../view/host-waits.ts';
import { enqueuedUs } from '../view/command-times.ts';
import type { TraceView } from '../view/trace-view.ts';
import type { CommandGraph } from './command-graph.ts';
import { Schedule } from './schedule.ts';

const LISTED_NAMES = 50;

export function criticalPathOf(graph: CommandGraph, waits: HostWaits): CriticalPath | null {
  const { view } = graph;
  const { commands, info, strings } = view.trace;
  if (info.dependencies === 'unknown' || view.commands.length === 0) return null;
  const workUs = sumOf(view.commands, commands.durationUs);
  const hasStarts = view.commands.some((row) => !Number.isNaN(commands.startUs[row]));
  const basis = workUs === null ? 'count' : hasStarts ? 'schedule' : 'durations';
  const weights = basis === 'count' ? new Float64Array(commands.count).fill(1) : commands.durationUs;
  const { firstUs, releasesUs } = basis === 'schedule' ? releasesOf(view) : { firstUs: 0, releasesUs: null };
  const schedule = new Schedule(graph, weights, releasesUs, waits);

  const isOnPath = new Uint8Array(commands.count);
  for (let node = schedule.lastCommand; node !== NO_ROW; node = schedule.heldBy[node]) {
    if (node < commands.count) isOnPath[node] = 1;
  }
  const path = rowsOfKind(view.commands, isOnPath, 1);
  const byName = groupRows(path, commands.name, strings.length).map((rows) => ({
    name: strings[commands.name[rows[0]]],
    count: rows.length,
    timeUs: sumOf(rows, commands.durationUs),
    firstCommand: rows[0],
  }));
  const chain = longestChain(graph, weights);
  return {
    basis,
    count: path.length,
    lengthUs: basis === 'count' ? null : schedule.endsUs[schedule.lastCommand] - firstUs,
    deviceUs: basis === 'count' ? null : (sumOf(path, commands.durationUs) ?? 0),
    parallelism: chain > 0 ? (workUs ?? view.commands.length) / chain : null,
    isOnPath,
    slackUs: basis === 'count' ? weights.fill(NaN) : schedule.slacks(),
    byName: byName
      .sort((a, b) => (b.timeUs ?? 0) - (a.timeUs ?? 0) || b.count - a.count)
      .slice(0, LISTED_NAMES),
  };
}

/**
 * When the host let each command go. Clocks can disagree, but none is let go after it started. The path starts
 * with the first launch, or with the view if that was earlier.
 */
function releasesOf({ trace, commands, atUs, submittedUs, window }: TraceView): {
  firstUs: number;
  releasesUs: Float64Array;
} {
  const { startUs } = trace.commands;
  const viewStartUs = window?.startUs ?? -Infinity;
  const releasesUs = new Float64Array(submittedUs.length);
  let firstUs = Infinity;
  for (let index = 0; index < commands.length; index++) {
    const row = commands[index];
    const askedUs = enqueuedUs(trace, row);
    if (askedUs < firstUs) firstUs = askedUs;
    if (atUs[row] < firstUs) firstUs = atUs[row];
    const releaseUs = startUs[row] < submittedUs[row] ? startUs[row] : submittedUs[row];
    releasesUs[row] = releaseUs < viewStartUs ? viewStartUs : releaseUs;
  }
  return { firstUs: Math.max(firstUs, viewStartUs), releasesUs };
}

function longestChain({ view, from, firstEdge }: CommandGraph, weights: Float64Array): number {
  const ends = new Float64Array(view.trace.commands.count);
  let longest = 0;
  for (let index = 0; index < view.commands.length; index++) {
    const row = view.commands[index];
    let start = 0;
    for (let edge = firstEdge[row], end = firstEdge[row + 1]; edge < end; edge++) {
      if (from[edge] !== NO_ROW && ends[from[edge]] > start) start = ends[from[edge]];
    }
    ends[row] = start + (weights[row] || 0);
    if (ends[row] > longest) longest = ends[row];
  }
  return longest;
}
