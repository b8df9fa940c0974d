import { plural } from '../../../format/plural.ts';
import { formatBytes, formatDuration } from '../../../format/units.ts';
import { rowsWhere } from '../../math/rows.ts';
import { knownValues, sumOf } from '../../math/statistics.ts';
import { includesTime } from '../../view/trace-view.ts';
import { blame, cachesHolding, type Facts, type Fault, runTimeUs } from '../rule.ts';
import { hostSavingUs, totalUs } from '../savings.ts';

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
  const costEachUs = (misses: Int32Array): number => {
    const costsUs = knownValues(misses, trace.cacheEvents.costUs);
    return totalUs(facts, costsUs) / Math.max(1, costsUs.length);
  };
  const createUs = poolable.length * costEachUs(buffers.repeatMisses);
  // A new buffer cannot be used through an old bind group.
  const rebinds = cachesHolding(facts, 'bindGroups')[0]?.coldMisses ?? new Int32Array(0);
  const rebindUs = Math.min(rebinds.length, poolable.length) * costEachUs(rebinds);
  if (poolable.length < view.kernels.length * LEAST_PER_KERNEL && createUs < runTimeUs(facts) * LEAST_SHARE)
    return [];
  return [
    {
      title: 'Buffers are destroyed and made again',
      message: `${plural(poolable.length, 'buffer')} were created after one of the same size had been destroyed.`,
      evidence: [
        `Creating them took about ${formatDuration(createUs)}, and binding them ${formatDuration(rebindUs)}.`,
        `The runtime also has to clear their ${formatBytes(sumOf(poolable, deltaBytes))} before first use.`,
      ],
      fix: 'Create the buffers once and reuse them, or keep a pool by size and usage.',
      costUs: hostSavingUs(facts, createUs + rebindUs),
      ...blame(trace, 'allocations', poolable),
    },
  ];
}
