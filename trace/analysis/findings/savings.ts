import { costOf } from '../caches/lookup-tables.ts';
import { quantile } from '../math/statistics.ts';
import type { Facts } from './rule.ts';

/** A host that takes longer than this over one dispatch is doing something besides encoding it. */
export const LONGEST_ENCODE_US = 20;

/** Host time is saved only as far as the device was not busy anyway. */
export function hostSavingUs({ analysis: { time, gpu } }: Facts, hostUs: number | null): number | null {
  return hostUs === null || time === null
    ? hostUs
    : Math.max(0, Math.min(hostUs, time.wallUs - (gpu.busyUs ?? 0)));
}

/**
 * The total of many like times. A software adapter shares its cores with the host, so a few of them hold a
 * whole time slice of some other thread. There, each counts as the median.
 */
export function totalUs({ trace }: Facts, timesUs: Float64Array): number {
  const medianUs = trace.info.adapter?.software ? quantile(timesUs.slice(), 0.5) : null;
  // A page's clock is so coarse that most short times read 0, and only their sum means anything.
  return medianUs ? medianUs * timesUs.length : timesUs.reduce((sum, us) => sum + us, 0);
}

/**
 * What dropping these compiles would save: their share of the time in which the device waited for any.
 * Their own times can overlap each other, and a page does not learn them at all.
 */
export function compileSavingUs(
  { trace, analysis: { time, caches } }: Facts,
  misses: Int32Array,
): number | null {
  const costUs = costOf(trace, misses);
  if (!time?.compilesUs) return costUs;
  const compilers = caches.filter(({ holds }) => holds === 'pipelines' || holds === 'shaders');
  if (costUs === null)
    return (time.compilesUs * misses.length) / compilers.reduce((sum, cache) => sum + cache.misses, 0);
  const allUs = compilers.reduce((sum, cache) => sum + (cache.missCostUs ?? 0), 0);
  return allUs > time.compilesUs ? (costUs * time.compilesUs) / allUs : costUs;
}
