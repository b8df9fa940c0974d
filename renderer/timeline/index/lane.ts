export const FAN_OUT_BITS = 2;
export const FAN_OUT = 1 << FAN_OUT_BITS;

const NODE_BYTES = 32;

/** What crosses between threads. */
export interface LaneData {
  buffer: SharedArrayBuffer;
  capacity: number;
  count: number;
}

/**
 * One row of events, sorted by start, under a pyramid in which each node sums up `FAN_OUT` of the level below.
 * Drawing stops at the first node that is narrower than a pixel, so its cost does not grow with the events.
 * The events are level 0, so an event's place in the lane is also its index in every array.
 */
export class Lane implements LaneData {
  readonly buffer: SharedArrayBuffer;
  readonly capacity: number;
  count: number;
  /** Where each level begins in the arrays. The last level is the root alone. */
  readonly levelOffsets: number[];
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** The event that stands for the node: its heaviest, among the marked ones if it has any. */
  readonly row: Int32Array;
  /** That event's length, or a counter's value. */
  readonly weight: Float32Array;
  /** The lengths of the node's events, summed. */
  readonly busy: Float32Array;
  /** How many of the node's events are highlighted. */
  readonly marked: Uint32Array;

  constructor({ capacity, count, buffer }: Omit<LaneData, 'buffer'> & Partial<LaneData>) {
    this.capacity = capacity;
    this.count = count;
    this.levelOffsets = [];
    let nodes = 1;
    for (let size = capacity; size > 1; size = Math.ceil(size / FAN_OUT)) {
      this.levelOffsets.push(nodes - 1);
      nodes += size;
    }
    this.levelOffsets.push(nodes - 1);
    this.buffer = buffer ?? new SharedArrayBuffer(nodes * NODE_BYTES);
    this.start = new Float64Array(this.buffer, 0, nodes);
    this.end = new Float64Array(this.buffer, nodes * 8, nodes);
    this.row = new Int32Array(this.buffer, nodes * 16, nodes);
    this.weight = new Float32Array(this.buffer, nodes * 20, nodes);
    this.busy = new Float32Array(this.buffer, nodes * 24, nodes);
    this.marked = new Uint32Array(this.buffer, nodes * 28, nodes);
  }

  get topLevel(): number {
    return this.levelOffsets.length - 1;
  }

  get root(): number {
    return this.levelOffsets[this.topLevel];
  }

  nodesAt(level: number): number {
    return ((this.count - 1) >> (FAN_OUT_BITS * level)) + 1;
  }

  /** The place of the first event that starts at `x` or later; with `strictly`, later. */
  firstFrom(x: number, strictly = false): number {
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (strictly ? this.start[middle] <= x : this.start[middle] < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** How far `x` lies outside the event at `place`. */
  distance(place: number, x: number): number {
    return Math.max(0, this.start[place] - x, x - this.end[place]);
  }

  /** The place of the first event that ends after `x`, or `count`. Where events overlap, later ones may end sooner. */
  firstEndingAfter(x: number): number {
    if (this.count === 0 || this.end[this.root] <= x) return this.count;
    let index = 0;
    for (let level = this.topLevel - 1; level >= 0; level--) {
      const last = Math.min(index * FAN_OUT + FAN_OUT, this.nodesAt(level)) - 1;
      index *= FAN_OUT;
      while (index < last && this.end[this.levelOffsets[level] + index] <= x) index++;
    }
    return index;
  }

  /** Of the events that hold `x`, the first, which is the one that is drawn. */
  nearest(x: number): number {
    const holding = this.firstEndingAfter(x);
    if (holding < this.count && this.start[holding] <= x) return holding;
    const after = this.firstFrom(x, true);
    if (after === 0) return 0;
    return after < this.count && this.distance(after, x) < this.distance(after - 1, x) ? after : after - 1;
  }

  /** -1 if the event is not in this lane. */
  placeOf(row: number, start: number): number {
    for (let place = this.firstFrom(start); place < this.count && this.start[place] === start; place++) {
      if (this.row[place] === row) return place;
    }
    return -1;
  }

  markedBefore(place: number): number {
    let marked = 0;
    for (let level = 0, index = place; index > 0; level++, index >>= FAN_OUT_BITS) {
      const offset = this.levelOffsets[level];
      for (let sibling = index - (index % FAN_OUT); sibling < index; sibling++) {
        marked += this.marked[offset + sibling];
      }
    }
    return marked;
  }

  /** The place of the marked event that has `rank` marked ones before it, or -1. */
  markedAt(rank: number): number {
    if (rank < 0 || rank >= this.marked[this.root]) return -1;
    let index = 0;
    for (let level = this.topLevel - 1; level >= 0; level--) {
      const offset = this.levelOffsets[level];
      const last = index * FAN_OUT + FAN_OUT - 1;
      for (index *= FAN_OUT; index < last && rank >= this.marked[offset + index]; index++) {
        rank -= this.marked[offset + index];
      }
    }
    return index < this.count ? index : -1;
  }
}
