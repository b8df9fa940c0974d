import { plural } from '../../format/plural.ts';
import { kindNames, ResourceKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import type { CacheAnalysis } from '../caches/caches.ts';
import type { CommandGraph } from '../graph/command-graph.ts';
import { commonestText } from '../math/statistics.ts';
import type { MemoryAnalysis } from '../memory/memory.ts';
import type { Analysis } from '../results/analysis.ts';
import type { CacheStats } from '../results/caches.ts';
import type { EventRef } from '../results/common.ts';
import type { Finding } from '../results/findings.ts';
import type { Activity } from '../time/activity.ts';
import type { IdleAnalysis } from '../time/idle.ts';
import type { TraceView } from '../view/trace-view.ts';
import type { Drain } from './drains.ts';

const LISTED_EVENTS = 50;
/** Work that comes further apart is paced by something else, such as frames or a timer. */
export const PACED_US = 2500;

/** What a rule may look at. */
export interface Facts {
  trace: Trace;
  view: TraceView;
  analysis: Omit<Analysis, 'findings'>;
  graph: CommandGraph;
  activity: Activity;
  idle: IdleAnalysis | null;
  drains: Drain[];
  /** By row of `trace.commands`, without the scheduler's noise. NaN where unknown. */
  workUs: Float64Array;
  caches: CacheAnalysis[];
  memory: MemoryAnalysis;
}

export type Fault = Omit<Finding, 'rule' | 'severity' | 'costBytes'> & { costBytes?: number };
export type Rule = (facts: Facts) => Fault[];

/** The events of a finding, and the line that most of them come from. */
export function blame(
  trace: Trace,
  table: EventRef['table'],
  rows: Int32Array,
): Pick<Finding, 'events' | 'eventCount' | 'source'> {
  return {
    events: Array.from(rows.subarray(0, LISTED_EVENTS), (row) => ({ table, row })),
    eventCount: rows.length,
    source:
      trace.strings[commonestText(rows, trace[table].location) || sampledLocation(trace, table, rows)] ||
      null,
  };
}

/** The line that compiled a command's shader. */
export function shaderSourceOf({ commands, programs, strings }: Trace, row: number): string | null {
  return strings[programs.location[commands.program[row]]] || null;
}

/** Hot calls have a location on a sample only, which can miss all of `rows`. This is the latest sample of their like. */
function sampledLocation(trace: Trace, table: EventRef['table'], rows: Int32Array): number {
  if (table === 'allocations' || rows.length === 0) return 0;
  const likeness = table === 'cacheEvents' ? trace.cacheEvents.key : trace[table].name;
  const kinds = new Set(rows.subarray(-LISTED_EVENTS).map((row) => likeness[row]));
  const { location } = trace[table];
  // A span's name is only that of the call, so one from before the fault says nothing about it.
  for (let row = rows[rows.length - 1]; row >= (table === 'spans' ? rows[0] : 0); row--) {
    if (location[row] !== 0 && kinds.has(likeness[row])) return location[row];
  }
  return 0;
}

/** `buffer`, `texture` or `tensor`: what the last of these rows of `trace.allocations` is. */
export function allocatedNoun({ allocations, resources }: Trace, rows: Int32Array): string {
  return kindNames(ResourceKind)[resources.kind[allocations.resource[rows[rows.length - 1]]]];
}

export function cachesHolding({ caches }: Facts, holds: CacheStats['holds']): CacheAnalysis[] {
  return caches.filter(({ stats }) => stats.holds === holds);
}

/** The time that a cost is set against: wall time, or in a log without starts the sum of all that was timed. */
export function runTimeUs({ analysis }: Facts): number {
  const { time, kernels, caches } = analysis;
  return time?.wallUs ?? caches.reduce((sum, cache) => sum + (cache.missCostUs ?? 0), kernels.timeUs ?? 0);
}

/** A line on the part of a cache's key that changes most, if any does. */
export function keyEvidence([part]: CacheStats['varyingKeyParts']): string[] {
  if (part === undefined) return [];
  return [
    `The key varies most at ${part.pattern}: ${plural(part.distinctValues, 'value')}, such as ${part.examples.join(', ')}.`,
  ];
}
