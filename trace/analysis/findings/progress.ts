import { NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, rowsOfKind } from '../math/rows.ts';
import { enqueuedUs } from '../view/command-times.ts';

/** Tells how far the work had got at any time. */
export interface Progress {
  /** Ascending, by row of `trace.commands`. */
  enqueuedUs: Float64Array;
  submitsUs: Float64Array;
  /** By resource: the last command with an edge on it. */
  lastUse: Int32Array;
}

export function progressOf(trace: Trace): Progress {
  const { commands, syncs, spans, edges, resources } = trace;
  const timesUs = new Float64Array(commands.count);
  for (let row = 0, latestUs = -Infinity; row < commands.count; row++) {
    const timeUs = enqueuedUs(trace, row);
    if (timeUs > latestUs) latestUs = timeUs;
    timesUs[row] = latestUs;
  }
  const lastUse = new Int32Array(resources.count).fill(NO_ROW);
  for (let edge = 0; edge < edges.count; edge++)
    if (edges.resource[edge] !== NO_ROW) lastUse[edges.resource[edge]] = edges.to[edge];
  const flushes = rowsOfKind(allRows(syncs.count), syncs.kind, SyncKind.flush);
  const submitsUs =
    flushes.length === 0
      ? timesUs
      : Float64Array.from(flushes, (sync) => spans.startUs[syncs.span[sync]]).sort();
  return { enqueuedUs: timesUs, submitsUs, lastUse };
}
