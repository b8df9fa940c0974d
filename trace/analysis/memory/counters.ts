import { NO_ROW } from '../../model/kinds.ts';
import type { Table } from '../../model/schema.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, rowsWhere } from '../math/rows.ts';

/** The changes between samples of the counters that are in bytes, which are device memory. Null without any. */
export function allocationsFromCounters({ counters, tracks, strings }: Trace): Table<'allocations'> | null {
  const { track, timeUs, value } = counters;
  const samples = rowsWhere(
    allRows(counters.count),
    (row) => strings[tracks.unit[track[row]]] === 'bytes' && Number.isFinite(value[row] + timeUs[row]),
  ).sort((a, b) => timeUs[a] - timeUs[b]);
  const count = samples.length;
  if (count === 0) return null;
  const table = {
    count,
    resource: new Int32Array(count).fill(NO_ROW),
    location: new Uint32Array(count),
    timeUs: new Float64Array(count),
    deltaBytes: new Float64Array(count),
  };
  const levels = new Float64Array(tracks.count);
  samples.forEach((row, index) => {
    table.timeUs[index] = timeUs[row];
    table.deltaBytes[index] = value[row] - levels[track[row]];
    levels[track[row]] = value[row];
  });
  return table;
}
