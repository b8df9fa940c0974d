import type { Analysis } from '../../trace/analysis/index.ts';
import { formatBytes, formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';
import type { TabName } from '../actions/ui-state.ts';
import type { FigureProps } from '../components/figure.tsx';
import { shareOf } from '../components/share-column.tsx';
import { currentTrace } from '../state/index.ts';
import { barrierBasis, cacheBasis, deviceName } from '../views/wording.ts';

/** Each with the tab that explains it. */
export function headlineFigures(analysis: Analysis): (FigureProps & { tab: TabName })[] {
  const { time, gpu, kernels, barriers, caches, memory } = analysis;
  const hits = caches.reduce((sum, cache) => sum + cache.hits, 0);
  const misses = caches.reduce((sum, cache) => sum + cache.misses, 0);
  const atLeast = barriers.isLowerBound ? '≥' : '';
  const lacksKernels = kernels.count === 0 && currentTrace().lacks.some(({ topic }) => topic === 'kernels');
  return [
    { tab: 'Overview', label: 'Wall time', value: formatDuration(time?.wallUs ?? null) },
    {
      tab: 'Overview',
      label: `${deviceName(analysis)} busy`,
      value: formatPercent(shareOf(gpu.busyUs, gpu.spanUs)),
      detail: `${formatDuration(gpu.idleUs)} idle`,
      help: 'The share of the time from the first device work to the last in which any was running',
    },
    {
      tab: 'Kernels',
      label: 'Kernels',
      value: formatCount(lacksKernels ? null : kernels.count),
      detail: !kernels.timeUs ? undefined : formatDuration(kernels.timeUs),
    },
    {
      tab: 'Barriers',
      label: 'Barriers',
      value: formatCount(barriers.issued),
      basis: barrierBasis(analysis),
      detail:
        barriers.needed === null
          ? 'issued'
          : `${atLeast}${formatCount(barriers.needed)} needed · ${atLeast}${formatCount(barriers.minimum)} minimum`,
      isDetailModelled: barriers.needed !== null,
      help: 'Issued, then what this order needs and the fewest for any order, both modelled from the dependencies',
    },
    {
      tab: 'Caches',
      label: 'Cache hits',
      value: formatPercent(shareOf(hits, hits + misses)),
      basis: cacheBasis(...caches),
      detail: `${formatCount(misses)} missed`,
    },
    { tab: 'Memory', label: 'Peak memory', value: formatBytes(memory.peakBytes) },
  ];
}
