import type { Avoidable, EdgeReason } from '../../model/kinds.ts';
import type { TraceInfo } from '../../model/notes.ts';
import type { EventRef, Series } from './common.ts';

export interface Dependencies {
  /** With `partial`, the counts are of the edges that the log shows, and there may be more. */
  known: TraceInfo['dependencies'];
  edges: number | null;
  /** Commands on the longest chain. */
  depth: number | null;
  /** Commands for each level of depth: how many could run at once, on average. */
  width: number | null;
  byReason: { reason: keyof typeof EdgeReason; edges: number }[];
  avoidable: { why: keyof typeof Avoidable; edges: number }[];
}

export interface CriticalPath {
  /**
   * `schedule`: the longest chain of commands, host work and waits, at their measured lengths. No amount
   * of overlap on the device would end the work sooner.
   * `durations`: the longest chain by duration, where starts are unknown. `count`: by commands.
   */
  basis: 'schedule' | 'durations' | 'count';
  /** Commands on the path. */
  count: number;
  lengthUs: number | null;
  /** The part of `lengthUs` in which the path's commands ran. The rest is host work and launches. */
  deviceUs: number | null;
  /** All device work over its longest dependency chain: the most that overlap could speed it up. */
  parallelism: number | null;
  /** 1 for each row of `trace.commands` that is on the path. */
  isOnPath: Uint8Array;
  /** For each row, how much later it could end without delaying the last. NaN where unknown. */
  slackUs: Float64Array;
  /** Largest first. */
  byName: { name: string; count: number; timeUs: number | null; firstCommand: number }[];
}

export interface BarrierCounts {
  issued: number | null;
  needed: number | null;
  /** In a series: what each bucket adds to the longest chain, so the buckets add up to the total. */
  minimum: number | null;
  /** Engine runs only: the modelled barriers that the WebGPU runtime adds beneath the engine's. */
  runtime: number | null;
}

export interface Barriers extends BarrierCounts {
  source: TraceInfo['barriers'];
  /** The log shows only some edges, so `needed` and `minimum` may be higher. */
  isLowerBound: boolean;
  /** `needed` and `minimum`, were the avoidable edges gone. */
  withoutAvoidable: { needed: number; minimum: number } | null;
  /** Issued barriers that only avoidable edges force. */
  avoidable: number | null;
  overTime: Series<BarrierCounts>;
  /** Issued barriers grouped by what forced them, most first. */
  causes: BarrierCause[];
}

export interface BarrierCause {
  /** Names of the commands on each side. `from` is null where no known edge forces the barrier. */
  from: string | null;
  to: string;
  resource: string | null;
  reason: keyof typeof EdgeReason | null;
  /** Other than `no` if these barriers would go with the avoidable edges. */
  avoidable: keyof typeof Avoidable;
  count: number;
  /** The first command that has such a barrier before it. */
  firstCommand: number;
}

/** An edge, seen from one of its ends. */
export interface Link {
  /** The row in `trace.edges`. */
  edge: number;
  /** The command at the other end. */
  command: number;
  reason: keyof typeof EdgeReason;
  avoidable: keyof typeof Avoidable;
  resource: string | null;
}

export interface CommandExplanation {
  /** What it was last held back by. Null where the log has too little to say. */
  waited: {
    cause: 'dependency' | 'queue' | 'compile' | 'sync' | 'host' | 'launch';
    /** A sentence for people. */
    text: string;
    on: EventRef | null;
  } | null;
  /** From enqueue to start. */
  queuedUs: number | null;
  /** How long its queue stood idle right before it. */
  idleBeforeUs: number | null;
  slackUs: number | null;
  isOnCriticalPath: boolean;
  /** The first 200 of each; the counts are of all. */
  waitsFor: Link[];
  waitsForCount: number;
  waitedOnBy: Link[];
  waitedOnByCount: number;
  /** Rows of `trace.spans` in which the host waited for it. */
  hostWaits: number[];
  /** Null if no barrier was issued before it. */
  barrier: { text: string; forcedBy: Link | null; isAvoidable: boolean } | null;
}
