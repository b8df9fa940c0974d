export interface Intervals {
  count: number;
  track: Int32Array;
  startUs: Float64Array;
  durationUs: Float64Array;
}

/** More rows than this help nobody, and searching them would take quadratic time. */
const MOST_LANES = 256;
/** Times are written to the nanosecond, so smaller overlaps vanish. */
const SLACK_US = 0.0005;

/**
 * Viewers drop a slice that overlaps another on its row without nesting in it, so each track is spread
 * over as many lanes as that takes. Returns the rows that have a start, in time order, and every row's lane.
 */
export function assignLanes(
  { count, track, startUs, durationUs }: Intervals,
  mayNest: boolean,
): { order: Uint32Array; lanes: Uint8Array } {
  const lengthUs = (row: number): number => durationUs[row] || 0;
  const order = Uint32Array.from({ length: count }, (_, row) => row)
    .filter((row) => Number.isFinite(startUs[row]))
    .sort((a, b) => startUs[a] - startUs[b] || (mayNest ? lengthUs(b) - lengthUs(a) : 0) || a - b);
  const lanes = new Uint8Array(count);
  const openEndsByTrack: number[][][] = [];
  for (const row of order) {
    const trackLanes = (openEndsByTrack[track[row]] ??= []);
    const endUs = startUs[row] + lengthUs(row);
    for (let lane = 0; lane < MOST_LANES; lane++) {
      const openEnds = (trackLanes[lane] ??= []);
      while (openEnds.length > 0 && openEnds[openEnds.length - 1] <= startUs[row] + SLACK_US) openEnds.pop();
      lanes[row] = lane;
      if (openEnds.length === 0 || (mayNest && endUs <= openEnds[openEnds.length - 1] + SLACK_US)) {
        openEnds.push(endUs);
        break;
      }
    }
  }
  return { order, lanes };
}
