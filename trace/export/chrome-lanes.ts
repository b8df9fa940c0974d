export interface Intervals {
  count: number;
  track: Int32Array;
  startUs: Float64Array;
  durationUs: Float64Array;
}

/** More rows than this help nobody, and searching them would take quadratic time. */
const MOST_LANES = 256;

/**
 * Viewers drop a slice that overlaps another on its row without nesting in it, so each track is spread
 * over as many lanes as that takes. Returns the rows that have a start, in time order, and every row's lane.
 */
export function assignLanes(
  { count, track, startUs, durationUs }: Intervals,
  mayNest: boolean,
): { order: number[]; lanes: Uint8Array } {
  // Compared as they will be written, to the nanosecond.
  const startNs = new Float64Array(count);
  const lengthNs = new Float64Array(count);
  const order: number[] = [];
  for (let row = 0; row < count; row++) {
    startNs[row] = Math.round(startUs[row] * 1000);
    lengthNs[row] = Math.round(durationUs[row] * 1000) || 0;
    if (Number.isFinite(startNs[row])) order.push(row);
  }
  order.sort((a, b) => startNs[a] - startNs[b] || (mayNest ? lengthNs[b] - lengthNs[a] : 0));
  const lanes = new Uint8Array(count);
  const openEndsByTrack: number[][][] = [];
  for (const row of order) {
    const trackLanes = (openEndsByTrack[track[row]] ??= []);
    const endNs = startNs[row] + lengthNs[row];
    for (let lane = 0; lane < MOST_LANES; lane++) {
      const openEnds = (trackLanes[lane] ??= []);
      while (openEnds.length > 0 && openEnds[openEnds.length - 1] <= startNs[row]) openEnds.pop();
      lanes[row] = lane;
      if (openEnds.length === 0 || (mayNest && endNs <= openEnds[openEnds.length - 1])) {
        openEnds.push(endNs);
        break;
      }
    }
  }
  return { order, lanes };
}
