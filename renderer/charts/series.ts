import type { Series } from '../../trace/analysis/index.ts';

const COARSE_BUCKETS = 30;

/** The sums of these values over the buckets so far. */
export function runningTotals<Values extends object>(
  series: Series<Values>,
  keys: (keyof Values)[],
): Series<Values> {
  const totals = new Map<keyof Values, number>();
  const points = series.points.map((point) => {
    for (const key of keys) totals.set(key, (totals.get(key) ?? 0) + Number(point[key]));
    return { ...point, ...Object.fromEntries(totals) };
  });
  return { ...series, points };
}

/** Joins neighbouring buckets by adding these values, since a hundred thin bars read as noise. */
export function coarsened<Values extends object>(
  series: Series<Values>,
  keys: (keyof Values)[],
): Series<Values> {
  const stride = Math.ceil(series.points.length / COARSE_BUCKETS);
  const points = [];
  for (let first = 0; first < series.points.length; first += stride) {
    const group = series.points.slice(first, first + stride);
    const last = runningTotals({ ...series, points: group }, keys).points[group.length - 1];
    points.push({ ...last, start: group[0].start });
  }
  return { ...series, points };
}
