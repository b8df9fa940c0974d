import type { Analysis } from '../results/analysis.ts';
import type { FigureChange } from '../results/comparison.ts';

export interface Figure extends Pick<FigureChange, 'id' | 'label' | 'unit'> {
  prefers: 'less' | 'more' | 'neither';
  /** Host time moves about twice as much between runs as device time does. */
  includesHost?: true;
  read(analysis: Analysis): number | null;
}

function totalOf({ caches }: Analysis, field: 'hits' | 'misses'): number {
  return caches.reduce((sum, cache) => sum + cache[field], 0);
}

function hitRateOf(analysis: Analysis): number | null {
  const lookups = totalOf(analysis, 'hits') + totalOf(analysis, 'misses');
  return lookups === 0 ? null : totalOf(analysis, 'hits') / lookups;
}

const time = { unit: 'us', prefers: 'less' } as const;
const hostTime = { ...time, includesHost: true } as const;
const count = { unit: 'count', prefers: 'less' } as const;
const bytes = { unit: 'bytes', prefers: 'less' } as const;

/** The figures of a whole run that a comparison lists, and that a budget can name. */
export const figures: Figure[] = [
  { id: 'wall-time', label: 'Wall time', ...hostTime, read: (run) => run.time?.wallUs ?? null },
  { id: 'step-time', label: 'Steady step', ...hostTime, read: (run) => run.steps?.medianUs ?? null },
  { id: 'kernel-time', label: 'Kernel time', ...time, read: (run) => run.kernels.timeUs },
  { id: 'idle-time', label: 'Device idle', ...hostTime, read: (run) => run.gpu.idleUs },
  { id: 'compile-time', label: 'Compile time', ...hostTime, read: (run) => run.time?.compilesUs ?? null },
  { id: 'kernels', label: 'Kernels run', ...count, prefers: 'neither', read: (run) => run.kernels.count },
  {
    id: 'depth',
    label: 'Dependency depth',
    ...count,
    prefers: 'neither',
    read: (run) => run.dependencies.depth,
  },
  { id: 'barriers', label: 'Barriers issued', ...count, read: (run) => run.barriers.issued },
  { id: 'barriers-needed', label: 'Barriers needed', ...count, read: (run) => run.barriers.needed },
  {
    id: 'barriers-minimum',
    label: 'Barriers minimum',
    ...count,
    prefers: 'neither',
    read: (run) => run.barriers.minimum,
  },
  { id: 'hit-rate', label: 'Cache hit rate', unit: 'fraction', prefers: 'more', read: hitRateOf },
  {
    id: 'misses',
    label: 'Cache misses',
    ...count,
    read: (run) => (run.caches.length === 0 ? null : totalOf(run, 'misses')),
  },
  { id: 'memory', label: 'Peak memory', ...bytes, read: (run) => run.memory.peakBytes },
  { id: 'memory-at-end', label: 'Memory at end', ...bytes, read: (run) => run.memory.liveBytesAtEnd },
];
