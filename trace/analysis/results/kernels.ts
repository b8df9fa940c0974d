export interface Kernels {
  count: number;
  /** The sum of kernel times, which can exceed busy time where queues overlap. */
  timeUs: number | null;
  /** Render passes and device work of no stated kind, which `TimeBreakdown.kernelsUs` includes. */
  otherWorkCount: number;
  /** Longest total first, then most frequent. */
  byName: KernelStats[];
}

export interface KernelStats {
  name: string;
  /** The value of `trace.commands.name` for this kernel. */
  nameId: number;
  count: number;
  /** Runs that have a time of their own. The figures below come from these. */
  timedCount: number;
  timeUs: number | null;
  minUs: number | null;
  lowerQuartileUs: number | null;
  medianUs: number | null;
  upperQuartileUs: number | null;
  p95Us: number | null;
  maxUs: number | null;
  /** Counts between the bounds, which run from `minUs` to `maxUs`. Both are empty without times. */
  histogram: number[];
  histogramBoundsUs: number[];
  /** The bins have equal ratios instead of equal widths. */
  isLogHistogram: boolean;
  firstCommand: number;
  slowestCommand: number | null;
}
