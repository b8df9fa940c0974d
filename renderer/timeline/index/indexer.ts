import type { Trace } from '../../../trace/model/trace.ts';
import { type Axis, AxisFinder, type AxisKind, type Interval } from './axis.ts';
import { BandSet } from './band-set.ts';
import { type Band, bandKinds, type BandTable } from './band.ts';
import type { IsMarked } from './lane-builder.ts';
import type { LaneData } from './lane.ts';
import { type Marker, markerOf, type Marks } from './marks.ts';
import { type AreaTotals, totalsOf } from './totals.ts';

export interface TimelineIndex<L = LaneData> {
  axis: Axis;
  /** Those that the trace can be shown on, the best first. */
  axes: AxisKind[];
  bands: Band<L>[];
  /** What the lanes' marks mean. Null when nothing is highlighted. */
  markedBy: Marks['by'] | null;
}

/** Keeps the lanes of one growing trace, at a cost that follows what is new. */
export class Indexer {
  private readonly axisFinder = new AxisFinder();
  private bandSet = new BandSet('time');
  private marker: Marker | null = null;
  private markedBy: Marks['by'] | null = null;
  private latest: { trace: Trace; axis: Axis } | null = null;

  /** Takes effect with the next update. */
  setMarks(marks: Marks | null): void {
    this.marker = marks && markerOf(marks);
    this.markedBy = marks && marks.by;
    for (const band of this.bandSet.bands) for (const lane of band.lanes) lane.unsettle();
  }

  update(trace: Trace, preferred: AxisKind | null): TimelineIndex {
    const axes = this.axisFinder.axesOf(trace);
    const kind = preferred !== null && axes.includes(preferred) ? preferred : axes[0];
    if (kind !== this.bandSet.axisKind) this.bandSet = new BandSet(kind);
    const axis = this.bandSet.addNewRows(trace);
    this.latest = { trace, axis };

    const tests = new Map<BandTable, IsMarked | null>();
    const bands = this.bandSet.bands.map((band) => {
      const { table, marked } = bandKinds[band.kind];
      if (!tests.has(table)) tests.set(table, this.marker?.(trace, table) ?? null);
      return band.commit(marked ? tests.get(table)! : null);
    });
    return { axis, axes, bands, markedBy: this.markedBy };
  }

  totals(area: Interval): AreaTotals | null {
    return this.latest && totalsOf(this.latest.trace, this.latest.axis, this.bandSet.bands, area);
  }
}
