import { plural } from '../../../format/plural.ts';
import { formatBytes, formatDuration } from '../../../format/units.ts';
import { rowsWhere } from '../../math/rows.ts';
import { knownValues, sumOf } from '../../math/statistics.ts';
import { includesTime } from '../../view/trace-view.ts';
import { isLibraryTrifle } from '../library-trifle.ts';
import { allocatedNoun, blame, cachesHolding, type Facts, type Fault, runTimeUs } from '../rule.ts';
import { hostSavingUs, totalUs } from '../savings.ts';

const LEAST_BUFFERS = 16;
/** A staging buffer for each run of a model is too little to mention, unless it takes this share of the time. */
const LEAST_PER_COMMAND = 0.2;
const LEAST_SHARE = 0.03;
/** Clearing and freeing a buffer are not timed, and are taken to cost as much as creating it. */
const LIFE_PER_CREATION = 2;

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
  const noun = allocatedNoun(trace, poolable);
  const costEachUs = (misses: Int32Array): number => {
    const costsUs = knownValues(misses, trace.cacheEvents.costUs);
    return totalUs(facts, costsUs) / Math.max(1, costsUs.length);
  };
  // Only the making of buffers is timed.
  const createUs = noun === 'buffer' ? costEachUs(buffers.repeatMisses) : null;
  const creatingUs = poolable.length * (createUs ?? 0);
  // A new buffer cannot be used through an old bind group.
  const rebinds = cachesHolding(facts, 'bindGroups')[0]?.coldMisses ?? new Int32Array(0);
  const costUs =
    creatingUs * LIFE_PER_CREATION + Math.min(rebinds.length, poolable.length) * costEachUs(rebinds);
  const blamed = blame(trace, 'allocations', poolable);
  const isRare = poolable.length < view.work.length * LEAST_PER_COMMAND;
  if (isRare && creatingUs < runTimeUs(facts) * LEAST_SHARE) return [];
  if (isLibraryTrifle(facts, blamed.source, costUs)) return [];
  return [
    {
      title: `${noun === 'texture' ? 'Textures' : 'Buffers'} are destroyed and made again`,
      message: `${plural(poolable.length, noun)} were created after one of the same size had been destroyed.`,
      evidence: [
        ...(createUs === null ? [] : [`One typically takes ${formatDuration(createUs)} to create.`]),
        `The runtime also has to free their ${formatBytes(sumOf(poolable, deltaBytes))}, and to clear what is not filled before use. That is not timed${createUs === null ? '' : ', and is modelled as costing as much again'}.`,
      ],
      fix: `Create the ${noun}s once and reuse them, or keep a pool by size and usage.`,
      costUs: createUs === null ? null : hostSavingUs(facts, costUs),
      ...blamed,
    },
  ];
}
