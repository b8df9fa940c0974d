import { CommandFlag } from '../model/kinds.ts';
import type { Trace } from '../model/trace.ts';
import { groupRows } from './math/rows.ts';
import { quantile, sumOf } from './math/statistics.ts';
import type { Kernels, KernelStats } from './results/kernels.ts';
import type { TraceView } from './view/trace-view.ts';

const HISTOGRAM_BINS = 24;
const WIDE_RATIO = 10;

export function kernelsOf({ trace, kernels, work, unclassified }: TraceView): Kernels {
  const scratch = new Float64Array(kernels.length);
  const byName = groupRows(kernels, trace.commands.name, trace.strings.length)
    .map((rows) => statsOf(trace, rows, scratch))
    .sort((a, b) => (b.timeUs ?? 0) - (a.timeUs ?? 0) || b.count - a.count);
  const isUntimed = kernels.length === 0 && trace.bounds === null;
  return {
    count: kernels.length,
    timeUs: isUntimed ? null : sumOf(kernels, trace.commands.durationUs),
    otherWorkCount: work.length - kernels.length + unclassified.length,
    byName,
  };
}

function statsOf({ commands, strings }: Trace, rows: Int32Array, scratch: Float64Array): KernelStats {
  const { durationUs, flags } = commands;
  let timedCount = 0;
  let timeUs = 0;
  let minUs = Infinity;
  let maxUs = -1;
  let slowestCommand = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const us = durationUs[row];
    if (Number.isNaN(us) || flags[row] & CommandFlag.timesWholePass) continue;
    scratch[timedCount++] = us;
    timeUs += us;
    if (us < minUs) minUs = us;
    if (us <= maxUs) continue;
    maxUs = us;
    slowestCommand = row;
  }
  const timesUs = scratch.subarray(0, timedCount);
  const isTimed = timedCount > 0;
  return {
    name: strings[commands.name[rows[0]]],
    nameId: commands.name[rows[0]],
    count: rows.length,
    timedCount,
    timeUs: isTimed ? timeUs : null,
    minUs: isTimed ? minUs : null,
    lowerQuartileUs: quantile(timesUs, 0.25),
    medianUs: quantile(timesUs, 0.5, 0.25),
    upperQuartileUs: quantile(timesUs, 0.75, 0.5),
    p95Us: quantile(timesUs, 0.95, 0.75),
    maxUs: isTimed ? maxUs : null,
    ...histogramOf(timesUs, minUs, maxUs),
    firstCommand: rows[0],
    slowestCommand: isTimed ? slowestCommand : null,
  };
}

/** One slow first run would squeeze all others into the first of equal bins, so a wide range gets equal ratios. */
function histogramOf(
  timesUs: Float64Array,
  minUs: number,
  maxUs: number,
): Pick<KernelStats, 'histogram' | 'histogramBoundsUs' | 'isLogHistogram'> {
  if (timesUs.length === 0) return { histogram: [], histogramBoundsUs: [], isLogHistogram: false };
  if (minUs === maxUs)
    return { histogram: [timesUs.length], histogramBoundsUs: [minUs, maxUs], isLogHistogram: false };
  const isLogHistogram = minUs > 0 && maxUs > minUs * WIDE_RATIO;
  const range = isLogHistogram ? Math.log(maxUs / minUs) : maxUs - minUs;
  const histogram = Array.from({ length: HISTOGRAM_BINS }, () => 0);
  for (let index = 0; index < timesUs.length; index++) {
    const offset = isLogHistogram ? Math.log(timesUs[index] / minUs) : timesUs[index] - minUs;
    histogram[Math.min(HISTOGRAM_BINS - 1, Math.floor((offset / range) * HISTOGRAM_BINS))]++;
  }
  const histogramBoundsUs = Array.from({ length: HISTOGRAM_BINS + 1 }, (_, bin) => {
    const offset = (range * bin) / HISTOGRAM_BINS;
    return isLogHistogram ? minUs * Math.exp(offset) : minUs + offset;
  });
  return { histogram, histogramBoundsUs, isLogHistogram };
}
