import { CommandKind, SpanKind } from '../../model/kinds.ts';
import type { TimeRange, Trace } from '../../model/trace.ts';
import { allRows, rowsOfKind, rowsWhere } from '../math/rows.ts';
import type { Scope } from '../results/common.ts';
import { type CommandTimes, commandTimes } from './command-times.ts';

interface CommandsByKind {
  kernels: Int32Array;
  /** Kernels and render passes. */
  work: Int32Array;
  /** Copies, clears, uploads and readbacks. */
  transfers: Int32Array;
  /** Device work of no stated kind. */
  unclassified: Int32Array;
}

/** The part of a trace that is being analysed. Lists of rows ascend. */
export interface TraceView extends CommandTimes, CommandsByKind {
  trace: Trace;
  scope: Scope | null;
  /** The time that it covers. Null in an untimed log. */
  window: TimeRange | null;
  /** What its commands are charted along. */
  extent: Scope;
  /** The commands that start in it. */
  commands: Int32Array;
  /** 1 for each row of `trace.commands` that is among `commands`. */
  includes: Uint8Array;
  /** Rows of `trace.spans` that overlap it. */
  compiles: Int32Array;
  waits: Int32Array;
}

export function viewOf(trace: Trace, scope: Scope | null): TraceView {
  const times = commandTimes(trace);
  const commands = commandsIn(trace, scope, times);
  const includes = new Uint8Array(trace.commands.count);
  if (scope === null) includes.fill(1);
  else for (let index = 0; index < commands.length; index++) includes[commands[index]] = 1;
  const window = windowOf(trace, scope, times);
  const { startUs, durationUs, kind, count } = trace.spans;
  const spans = rowsWhere(
    rowsOfKind(allRows(count), kind, SpanKind.compile, SpanKind.wait),
    (row) =>
      window === null || !(startUs[row] > window.endUs || startUs[row] + durationUs[row] < window.startUs),
  );
  const isTimed = window !== null && !Number.isNaN(times.atUs.at(-1) ?? 0);
  const whole: Scope = isTimed
    ? { axis: 'time', start: window.startUs, end: window.endUs }
    : { axis: 'order', start: 0, end: trace.commands.count };
  return {
    ...times,
    trace,
    scope,
    window,
    extent: scope ?? whole,
    commands,
    ...byKind(trace, commands),
    includes,
    compiles: rowsOfKind(spans, kind, SpanKind.compile),
    waits: rowsOfKind(spans, kind, SpanKind.wait),
  };
}

export function byKind({ commands: { kind } }: Trace, rows: Int32Array): CommandsByKind {
  const { kernel, render, other, copy, clear, upload, readback } = CommandKind;
  const rest = rowsOfKind(rows, kind, render, other, copy, clear, upload, readback);
  const kernels = rowsOfKind(rows, kind, kernel);
  return {
    kernels,
    work: rowsOfKind(rest, kind, render).length === 0 ? kernels : rowsOfKind(rows, kind, kernel, render),
    transfers: rowsOfKind(rest, kind, copy, clear, upload, readback),
    unclassified: rowsOfKind(rest, kind, other),
  };
}

/** Events without a time cannot be placed, so they are in every view. */
export function includesTime({ scope, window }: TraceView, timeUs: number): boolean {
  return scope === null || window === null || !(timeUs < window.startUs || timeUs >= window.endUs);
}

function commandsIn(trace: Trace, scope: Scope | null, { atUs }: CommandTimes): Int32Array {
  const rows = allRows(trace.commands.count);
  if (scope === null) return rows;
  const { axis, start, end } = scope;
  if (axis === 'order') return rows.subarray(Math.max(0, Math.ceil(start)), Math.max(0, Math.ceil(end)));
  return rowsWhere(rows, (row) => atUs[row] >= start && atUs[row] < end);
}

function windowOf(
  { bounds, commands }: Trace,
  scope: Scope | null,
  { atUs }: CommandTimes,
): TimeRange | null {
  if (bounds === null || scope === null) return bounds;
  const timeOfRow = (row: number): number => {
    if (row <= 0) return bounds.startUs;
    return row >= commands.count ? bounds.endUs : atUs[Math.ceil(row)];
  };
  const [startUs, endUs] = [scope.start, scope.end]
    .map((position) => (scope.axis === 'time' ? position : timeOfRow(position)))
    .map((timeUs) => Math.min(bounds.endUs, Math.max(bounds.startUs, timeUs)));
  return startUs <= endUs ? { startUs, endUs } : null;
}
