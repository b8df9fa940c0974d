import { FAN_OUT, FAN_OUT_BITS, Lane, type LaneData } from './lane.ts';

export type IsMarked = (row: number) => boolean;

/** Changes a lane at its end, and brings the pyramid up to date over the changed part only. */
export class LaneBuilder {
  lane = new Lane({ capacity: 16, count: 0 });
  /** Where the last event ends. */
  freeFrom = -Infinity;
  private settled = 0;

  push(row: number, start: number, end: number, weight: number): void {
    if (this.lane.count === this.lane.capacity) this.grow();
    const { lane } = this;
    const place = lane.count++;
    lane.start[place] = start;
    lane.end[place] = end;
    lane.row[place] = row;
    lane.weight[place] = weight;
    lane.busy[place] = end - start;
    this.freeFrom = end;
  }

  truncate(count: number): void {
    this.lane.count = count;
    this.settled = Math.min(this.settled, Math.max(0, count - 1));
    this.freeFrom = count === 0 ? -Infinity : this.lane.end[count - 1];
  }

  unsettle(): void {
    this.settled = 0;
  }

  settle(isMarked: IsMarked | null): LaneData {
    const { lane } = this;
    const { buffer, capacity, count, marked, row } = lane;
    if (this.settled < count) {
      for (let place = this.settled; place < count; place++) marked[place] = isMarked?.(row[place]) ? 1 : 0;
      for (let level = 1; level <= lane.topLevel; level++) {
        summarise(lane, level, this.settled >> (FAN_OUT_BITS * level));
      }
      this.settled = count;
    }
    return { buffer, capacity, count };
  }

  private grow(): void {
    const old = this.lane;
    // Pages that are never written take no memory, so a large step costs less than copying often.
    this.lane = new Lane({ capacity: old.capacity * 4, count: old.count });
    for (const column of ['start', 'end', 'row', 'weight', 'busy'] as const) {
      this.lane[column].set(old[column].subarray(0, old.count));
    }
    this.settled = 0;
  }
}

function summarise(lane: Lane, level: number, firstIndex: number): void {
  const { start, end, row, weight, busy, marked, levelOffsets } = lane;
  const below = levelOffsets[level - 1];
  const belowEnd = below + lane.nodesAt(level - 1);
  const nodes = lane.nodesAt(level);
  for (let index = firstIndex; index < nodes; index++) {
    const first = below + index * FAN_OUT;
    const last = Math.min(first + FAN_OUT, belowEnd);
    let best = first;
    let latest = end[first];
    let busySum = busy[first];
    let markedSum = marked[first];
    for (let child = first + 1; child < last; child++) {
      const isMarked = marked[child] > 0;
      if (isMarked === marked[best] > 0 ? weight[child] > weight[best] : isMarked) best = child;
      if (end[child] > latest) latest = end[child];
      busySum += busy[child];
      markedSum += marked[child];
    }
    const node = levelOffsets[level] + index;
    start[node] = start[first];
    end[node] = latest;
    row[node] = row[best];
    weight[node] = weight[best];
    busy[node] = busySum;
    marked[node] = markedSum;
  }
}
