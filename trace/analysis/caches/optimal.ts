import { COLD, type Reuses } from './reuses.ts';

/**
 * The hits of Belady's policy, which knows the future, among the lookups that `isCounted` marks by row.
 *
 * A hit keeps a slot busy between two uses of an entry, and one slot goes to whatever is being used. So
 * this packs intervals into `capacity - 1` lanes: in order of their ends, each into the lane that came
 * free last before it. Union-find over the lanes' ends makes that nearly linear.
 */
export function optimalHits({ rows, previous }: Reuses, capacity: number, isCounted: Uint8Array): number {
  // A position points at itself while a lane ends there, and else at an earlier one. No lane ends at 0.
  const laneEnds = new Int32Array(previous.length);
  let unusedLanes = capacity - 1;
  let hits = 0;
  for (let index = 1; index < previous.length; index++) {
    laneEnds[index] = index - 1;
    if (previous[index] === COLD) continue;
    if (previous[index] < index - 1) {
      let end = previous[index] + 1;
      while (laneEnds[end] !== end) end = laneEnds[end] = laneEnds[laneEnds[end]];
      if (end > 0) laneEnds[end] = end - 1;
      else if (unusedLanes > 0) unusedLanes--;
      else continue;
      laneEnds[index] = index;
    }
    hits += isCounted[rows[index]];
  }
  return hits;
}
