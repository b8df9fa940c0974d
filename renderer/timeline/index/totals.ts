import { CommandFlag } from '../../../trace/model/kinds.ts';
import type { Trace } from '../../../trace/model/trace.ts';
import type { Axis, Interval } from './axis.ts';
import type { BandBuilder } from './band-builder.ts';
import type { Lane } from './lane.ts';

const LISTED_NAMES = 100;

export interface Total {
  count: number;
  /** Only the part inside the area counts. Null if none of the events has a duration. */
  timeUs: number | null;
}

export interface NameTotal extends Total {
  /** Leads to one of the events. */
  firstRow: number;
}

export interface TableTotals extends Total {
  /** How many of the events carry the time of a whole pass. They are totalled apart from their namesakes. */
  passes: number;
  /** The largest. */
  byName: NameTotal[];
}

export type AreaTotals = Record<'commands' | 'spans', TableTotals>;

function tableTotals(
  trace: Trace,
  table: keyof AreaTotals,
  lanes: Lane[],
  axis: Axis,
  area: Interval,
): TableTotals {
  const { name, durationUs } = trace[table];
  const all: TableTotals = { count: 0, timeUs: null, passes: 0, byName: [] };
  const byName = new Map<number, NameTotal>();
  for (const lane of lanes) {
    const [first, end] = [lane.firstFrom(area.start), lane.firstFrom(area.end)];
    for (let place = Math.min(first, lane.firstEndingAfter(area.start)); place < end; place++) {
      if (place < first && lane.end[place] <= area.start) continue;
      const row = lane.row[place];
      const isPass = table === 'commands' && (trace.commands.flags[row] & CommandFlag.timesWholePass) !== 0;
      const key = isPass ? ~name[row] : name[row];
      let named = byName.get(key);
      if (named === undefined) byName.set(key, (named = { count: 0, timeUs: null, firstRow: row }));
      named.count++;
      if (isPass) all.passes++;
      if (Number.isNaN(durationUs[row])) continue;
      const inside = Math.min(lane.end[place], area.end) - Math.max(lane.start[place], area.start);
      named.timeUs = (named.timeUs ?? 0) + (axis.kind === 'time' ? inside : durationUs[row]);
    }
  }
  for (const { count, timeUs } of byName.values()) {
    all.count += count;
    if (timeUs !== null) all.timeUs = (all.timeUs ?? 0) + timeUs;
  }
  const largestFirst = [...byName.values()].sort(
    (a, b) => (b.timeUs ?? 0) - (a.timeUs ?? 0) || b.count - a.count,
  );
  return { ...all, byName: largestFirst.slice(0, LISTED_NAMES) };
}

/** Counts the events that reach into `area`. */
export function totalsOf(trace: Trace, axis: Axis, bands: BandBuilder[], area: Interval): AreaTotals {
  const of = (table: keyof AreaTotals): TableTotals => {
    const lanes = bands.flatMap((band) => (band.kind === table ? band.lanes.map(({ lane }) => lane) : []));
    return tableTotals(trace, table, lanes, axis, area);
  };
  return { commands: of('commands'), spans: of('spans') };
}
