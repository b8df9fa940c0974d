import type { Interval } from '../index/axis.ts';
import { FAN_OUT, type Lane } from '../index/lane.ts';

export const NO_EVENT = -1;

/** An event at least this wide leaves its last pixel free, to part it from the next. */
const PARTED_PX = 4;
/** A hairline with this much free on each side is drawn boldly. */
const CLEARANCE_PX = 3;

/** The part of an event that shows, in the row's pixels. */
export interface WideEvent {
  place: number;
  first: number;
  end: number;
}

/** What lanes put on one row of pixels. Its arrays are reused from lane to lane. */
export class LanePixels {
  width = 0;
  /** The event that each pixel shows. */
  row = new Int32Array(0);
  weight = new Float32Array(0);
  /** The share of each pixel that events fill. */
  cover = new Float32Array(0);
  marked = new Uint8Array(0);
  /** The events that have room for a label. */
  wide: WideEvent[] = [];
  private view: Interval = { start: 0, end: 1 };
  private scale = 1;
  private finestPx = 1;
  private widePx = Infinity;
  /** Where the lane's last wide event ended. */
  private coveredTo = 0;

  /** Events that together span less than `finestPx` are drawn as one. */
  clear(view: Interval, width: number, finestPx: number, widePx: number): void {
    if (width !== this.width) {
      this.width = width;
      this.row = new Int32Array(width);
      this.weight = new Float32Array(width);
      this.cover = new Float32Array(width);
      this.marked = new Uint8Array(width);
    }
    this.row.fill(NO_EVENT);
    this.cover.fill(0);
    this.marked.fill(0);
    this.wide = [];
    this.view = view;
    this.scale = width / (view.end - view.start);
    this.finestPx = finestPx;
    this.widePx = widePx;
  }

  add(lane: Lane): void {
    this.coveredTo = -Infinity;
    if (lane.count > 0) this.visit(lane, lane.topLevel, 0, 1);
  }

  /** Where there is room, an instant or a tiny event becomes a solid mark, or it could hardly be seen. */
  emboldenLoneEvents(): void {
    const { row, cover, marked, width } = this;
    const [boldPx, clearPx] = [Math.round(2 * this.finestPx), CLEARANCE_PX * this.finestPx];
    let [freeFrom, first] = [-Infinity, 0];
    while (first < width && row[first] === NO_EVENT) first++;
    while (first < width) {
      let end = first;
      while (end < width && row[end] !== NO_EVENT) end++;
      let next = end;
      while (next < width && row[next] === NO_EVENT) next++;
      if (end - first <= boldPx && first - freeFrom >= clearPx && (next === width || next - end >= clearPx)) {
        row.fill(row[first], end, first + boldPx);
        marked.fill(marked[first], end, first + boldPx);
        cover.fill(1, first, first + boldPx);
      }
      [freeFrom, first] = [end, next];
    }
  }

  private visit(lane: Lane, level: number, firstIndex: number, endIndex: number): void {
    const { scale, width, finestPx } = this;
    const origin = this.view.start;
    const offset = lane.levelOffsets[level];
    for (let index = firstIndex; index < endIndex; index++) {
      const node = offset + index;
      const left = (lane.start[node] - origin) * scale;
      if (left >= width) return;
      const right = (lane.end[node] - origin) * scale;
      // Events overlap in a band's last lane, where any number could hide behind one that is drawn.
      if (right < 0 || (left < this.coveredTo - 1 && Math.min(width, right) < this.coveredTo + 1)) continue;
      if (right - left <= finestPx) {
        this.addNarrow(lane, node, left, right);
      } else if (level === 0) {
        this.addWide(lane, node, Math.max(0, left, this.coveredTo), right);
        this.coveredTo = Math.min(width, right);
      } else {
        const first = index * FAN_OUT;
        this.visit(lane, level - 1, first, Math.min(first + FAN_OUT, lane.nodesAt(level - 1)));
      }
    }
  }

  private addNarrow(lane: Lane, node: number, left: number, right: number): void {
    const density = right > left ? (lane.busy[node] * this.scale) / (right - left) : 0;
    const isInstants = lane.busy[lane.root] === 0;
    const last = Math.min(this.width - 1, right | 0);
    for (let pixel = left > 0 ? left | 0 : 0; pixel <= last; pixel++) {
      this.cover[pixel] += density * (Math.min(right, pixel + 1) - Math.max(left, pixel));
      if (isInstants) this.cover[pixel] = 1;
      this.offer(lane, node, pixel);
    }
  }

  private addWide(lane: Lane, place: number, left: number, right: number): void {
    const first = Math.min(this.width - 1, Math.round(left));
    const isParted = right - left >= PARTED_PX * this.finestPx;
    const end = Math.min(this.width, Math.round(right) - Number(isParted));
    for (let pixel = first; pixel < end; pixel++) {
      this.cover[pixel] = 1;
      this.offer(lane, place, pixel);
    }
    if (end - first >= this.widePx) this.wide.push({ place, first, end });
  }

  /** A pixel goes to a marked event before any other, and then to the heaviest. */
  private offer(lane: Lane, node: number, pixel: number): void {
    const marked = lane.marked[node] > 0 ? 1 : 0;
    const weight = lane.weight[node];
    if (this.row[pixel] !== NO_EVENT) {
      if (marked === this.marked[pixel] ? weight <= this.weight[pixel] : marked === 0) return;
    }
    this.row[pixel] = lane.row[node];
    this.weight[pixel] = weight;
    this.marked[pixel] = marked;
  }
}
