import type { Table, TableName } from '../model/schema.ts';
import type { TimeRange, Trace } from '../model/trace.ts';

export type RowCounts = Record<TableName, number>;

/** About 300 years. Anything beyond is noise, and sums of such values could overflow. */
const LONGEST_US = 2 ** 53;

/** Throws unless the `newRows` edges written past the count keep the order that the analyses rely on. */
export function checkEdgeOrder({ from, to, count }: Table<'edges'>, newRows: number): void {
  for (let edge = count; edge < count + newRows; edge++) {
    if (from[edge] >= to[edge] || (edge > 0 && to[edge] < to[edge - 1])) {
      throw new Error('its dependencies are out of order');
    }
  }
}

/** Brings what follows from the rows added since `before` up to date: stamps, bounds, late times and names. */
export function settleNewRows(trace: Trace, before: RowCounts): void {
  const { tracks, trackNames, spans, commands, timings, cacheEvents, counters, allocations } = trace;
  keepStampsRising(commands, before.commands);

  const bounds = { startUs: Infinity, endUs: -Infinity, ...trace.bounds };
  coverIntervals(bounds, spans, before.spans);
  coverIntervals(bounds, commands, before.commands);
  coverIntervals(bounds, timings, before.timings);
  coverInstants(bounds, commands.enqueueUs, before.commands, commands.count);
  coverInstants(bounds, cacheEvents.timeUs, before.cacheEvents, cacheEvents.count);
  coverInstants(bounds, counters.timeUs, before.counters, counters.count);
  coverInstants(bounds, allocations.timeUs, before.allocations, allocations.count);
  if (bounds.startUs <= bounds.endUs) trace.bounds = bounds;

  for (let row = before.timings; row < timings.count; row++) {
    const command = timings.command[row];
    commands.startUs[command] = timings.startUs[row];
    commands.durationUs[command] = timings.durationUs[row];
    commands.flags[command] |= timings.flags[row];
  }
  for (let row = before.trackNames; row < trackNames.count; row++) {
    tracks.name[trackNames.track[row]] = trackNames.name[row];
    tracks.group[trackNames.track[row]] = trackNames.group[row];
  }
}

/** Each producer counts stamps by itself, so those of several would repeat. */
function keepStampsRising({ stamp, count }: Table<'commands'>, first: number): void {
  for (let row = first; row < count; row++) {
    const previous = row === 0 ? 0 : stamp[row - 1];
    if (stamp[row] <= previous) stamp[row] = previous + 1;
  }
}

function coverIntervals(
  bounds: TimeRange,
  table: Table<'spans' | 'commands' | 'timings'>,
  first: number,
): void {
  const { startUs, durationUs, count } = table;
  coverInstants(bounds, startUs, first, count);
  let { endUs } = bounds;
  for (let row = first; row < count; row++) {
    const duration = durationUs[row];
    if (duration < 0 || duration > LONGEST_US) durationUs[row] = NaN;
    else if (startUs[row] + duration > endUs) endUs = startUs[row] + duration;
  }
  bounds.endUs = endUs;
}

function coverInstants(bounds: TimeRange, timesUs: Float64Array, first: number, end: number): void {
  let { startUs, endUs } = bounds;
  for (let row = first; row < end; row++) {
    if (Math.abs(timesUs[row]) > LONGEST_US) timesUs[row] = NaN;
    const timeUs = timesUs[row];
    if (timeUs < startUs) startUs = timeUs;
    if (timeUs > endUs) endUs = timeUs;
  }
  bounds.startUs = startUs;
  bounds.endUs = endUs;
}
