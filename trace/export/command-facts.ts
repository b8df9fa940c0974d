import { CommandFlag, CommandKind, kindNames } from '../model/kinds.ts';
import type { Trace } from '../model/trace.ts';
import { firstEdgeInto } from '../store/edge-lookup.ts';
import { microsecondsText } from './text-chunks.ts';

export const commandKindNames = kindNames(CommandKind);

export function hasBarrier({ commands }: Trace, command: number): boolean {
  return (commands.flags[command] & CommandFlag.barrier) !== 0;
}

export function timesWholePass({ commands }: Trace, command: number): boolean {
  return (commands.flags[command] & CommandFlag.timesWholePass) !== 0;
}

/** Null when unknown, as it is where only the whole pass was timed. */
export function ownDurationText(trace: Trace, command: number): string | null {
  return timesWholePass(trace, command) ? null : microsecondsText(trace.commands.durationUs[command]);
}

/** The stamps of what `command` depends on, rising. */
export function dependencyStamps(trace: Trace, command: number, stamps = trace.commands.stamp): number[] {
  const { from, to, count } = trace.edges;
  const found: number[] = [];
  for (let edge = firstEdgeInto(trace, command); edge < count && to[edge] === command; edge++) {
    found.push(stamps[from[edge]]);
  }
  return found.length > 1 ? found.sort((a, b) => a - b) : found;
}
