import type { Trace } from '../../../trace/model/trace.ts';
import type { Axis, Interval } from './axis.ts';
import type { BandBuilder } from './band-builder.ts';

const LISTED_NAMES = 100;

export interface Total {
  count: number;
  /** Only the part inside the area counts. Null if none of the events has a duration. */
  timeUs: number | null;
}

export interface TableTotals extends Total {
  /** The largest. `firstRow` leads to one of the events. */
  byName: (Total & { name: string; firstRow: number })[];
}

export type AreaTotals = Record<'commands' | 'spans', TableTotals>;

/** Counts the events that reach into `area`. */
export function totalsOf(trace: Trace, axis: Axis, bands: BandBuilder[], area: Interval): AreaTotals {
  const of = (table: keyof AreaTotals): TableTotals => {
    const { name, durationUs } = trace[table];
    const byName = new Map<number, { count: number; timeUs: number; timed: number; firstRow: number }>();
    for (const { lane } of bands.flatMap((band) => (band.kind === table ? band.lanes : []))) {
      let place = lane.firstFrom(area.start);
      if (place > 0 && lane.end[place - 1] > area.start) place--;
      for (const last = lane.firstFrom(area.end); place < last; place++) {
        const row = lane.row[place];
        let sum = byName.get(name[row]);
        if (sum === undefined)
          byName.set(name[row], (sum = { count: 0, timeUs: 0, timed: 0, firstRow: row }));
        sum.count++;
        if (Number.isNaN(durationUs[row])) continue;
        sum.timed++;
        sum.timeUs +=
          axis.kind === 'time'
            ? Math.min(lane.end[place], area.end) - Math.max(lane.start[place], area.start)
            : durationUs[row];
      }
    }
    const sums = [...byName].sort(([, a], [, b]) => b.timeUs - a.timeUs || b.count - a.count);
    const added = (key: 'count' | 'timeUs' | 'timed'): number =>
      sums.reduce((total, [, sum]) => total + sum[key], 0);
    return {
      count: added('count'),
      timeUs: added('timed') > 0 ? added('timeUs') : null,
      byName: sums.slice(0, LISTED_NAMES).map(([id, { count, timeUs, timed, firstRow }]) => ({
        name: trace.strings[id],
        count,
        timeUs: timed > 0 ? timeUs : null,
        firstRow,
      })),
    };
  };
  return { commands: of('commands'), spans: of('spans') };
}
