import { plural } from '../../../format/plural.ts';
import { formatBytes, formatDuration } from '../../../format/units.ts';
import { rowsWhere } from '../../math/rows.ts';
import { sumOf } from '../../math/statistics.ts';
import { includesTime } from '../../view/trace-view.ts';
import { blame, cachesHolding, type Facts, type Fault, hostSavingUs, runTimeUs } from '../rule.ts';

const LEAST_BUFFERS = 16;
/** A staging buffer for each run of a model is too little to mention, unless it takes this share of the time. */
const LEAST_PER_KERNEL = 0.2;
const LEAST_SHARE = 0.03;

export function bufferChurn(facts: Facts): Fault[] {
  const { trace, view, memory } = facts;
  const { deltaBytes, timeUs } = trace.allocations;
  // A framework's own allocator hands memory out and takes it back at no cost worth saving.
  const [buffers] = cachesHolding(facts, 'buffers').filter(({ stats }) => stats.policy === 'none');
  if (buffers === undefined) return [];

  const freedBySize = new Map<number, number>();
  const poolable = rowsWhere(memory.changes, (row) => {
    const bytes = Math.abs(deltaBytes[row]);
    const freed = freedBySize.get(bytes) ?? 0;
    const isTake = deltaBytes[row] > 0;
    if (!isTake || freed > 0) freedBySize.set(bytes, freed + (isTake ? -1 : 1));
    return isTake && freed > 0 && includesTime(view, timeUs[row]);
  });
  if (poolable.length < LEAST_BUFFERS) return [];
  const { missCostUs, misses } = buffers.stats;
  const createUs =
    missCostUs === null || misses === 0 ? null : (missCostUs * Math.min(misses, poolable.length)) / misses;
  if (
    poolable.length < view.kernels.length * LEAST_PER_KERNEL &&
    (createUs ?? 0) < runTimeUs(facts) * LEAST_SHARE
  )
    return [];
  return [
    {
      title: 'Buffers are destroyed and made again',
      message: `${plural(poolable.length, 'buffer')} were created after one of the same size had been destroyed.`,
      evidence: [
        `Creating them took about ${formatDuration(createUs)}.`,
        `The runtime also has to clear their ${formatBytes(sumOf(poolable, deltaBytes))} before first use.`,
      ],
      fix: 'Create the buffers once and reuse them, or keep a pool by size and usage.',
      costUs: hostSavingUs(facts, createUs),
      ...blame(trace, 'allocations', poolable),
    },
  ];
}
