import { type Band, type BandKind, bandKinds } from './band.ts';
import { type IsMarked, LaneBuilder } from './lane-builder.ts';

/** A start plus a duration can pass the next start by a rounding error. */
const TOUCHING = 1e-4;

/** Takes events in any order. The lanes come out the same however the events were split among commits. */
export class BandBuilder {
  readonly kind: BandKind;
  readonly owner: number;
  readonly lanes: LaneBuilder[] = [];
  private lowestWeight = Infinity;
  private rows: number[] = [];
  private starts: number[] = [];
  private ends: number[] = [];
  private weights: number[] = [];
  private earliest = Infinity;

  constructor(kind: BandKind, owner: number) {
    this.kind = kind;
    this.owner = owner;
  }

  add(row: number, start: number, end: number, weight: number): void {
    this.rows.push(row);
    this.starts.push(start);
    this.ends.push(end);
    this.weights.push(weight);
    if (start < this.earliest) this.earliest = start;
    if (weight < this.lowestWeight) this.lowestWeight = weight;
  }

  commit(isMarked: IsMarked | null): Band {
    if (this.rows.length > 0) {
      this.takeBackLaterEvents();
      this.placeAdded();
    }
    const { kind, owner, lowestWeight } = this;
    return { kind, owner, lowestWeight, lanes: this.lanes.map((lane) => lane.settle(isMarked)) };
  }

  /** A span is often logged after the ones inside it, which then have to move down a lane. */
  private takeBackLaterEvents(): void {
    for (const builder of this.lanes) {
      const { lane } = builder;
      const first = lane.firstFrom(this.earliest);
      for (let place = first; place < lane.count; place++) {
        this.add(lane.row[place], lane.start[place], lane.end[place], lane.weight[place]);
      }
      builder.truncate(first);
    }
  }

  private placeAdded(): void {
    const { rows, starts, ends, weights, lanes } = this;
    const lastLane = bandKinds[this.kind].mostLanes - 1;
    // A plain array's sort merges the sorted runs that the input mostly consists of.
    const order = rows
      .map((_, index) => index)
      .sort((a, b) => starts[a] - starts[b] || ends[b] - ends[a] || rows[a] - rows[b]);
    for (const index of order) {
      const start = starts[index];
      let depth = 0;
      while (depth < lanes.length && depth < lastLane && lanes[depth].freeFrom > start + TOUCHING) depth++;
      if (depth === lanes.length) lanes.push(new LaneBuilder());
      lanes[depth].push(rows[index], start, ends[index], weights[index]);
    }
    while (lanes.at(-1)?.lane.count === 0) lanes.pop();
    this.rows = [];
    this.starts = [];
    this.ends = [];
    this.weights = [];
    this.earliest = Infinity;
  }
}
