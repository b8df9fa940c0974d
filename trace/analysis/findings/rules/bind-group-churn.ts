import { plural } from '../../../format/plural.ts';
import { formatDuration, formatPercent } from '../../../format/units.ts';
import { knownValues } from '../../math/statistics.ts';
import { isLibraryTrifle } from '../library-trifle.ts';
import { remade } from '../remade.ts';
import { blame, cachesHolding, type Facts, type Fault } from '../rule.ts';
import { hostSavingUs, totalUs } from '../savings.ts';

const LEAST_REPEATS = 16;
const LEAST_PER_COMMAND = 0.25;

export function bindGroupChurn(facts: Facts): Fault[] {
  const { trace, view } = facts;
  const repeats = remade(facts, 'bindGroups');
  if (repeats.length < Math.max(LEAST_REPEATS, view.work.length * LEAST_PER_COMMAND)) return [];
  const made = cachesHolding(facts, 'bindGroups').reduce((sum, { stats }) => sum + stats.misses, 0);
  const costUs = totalUs(facts, knownValues(repeats, trace.cacheEvents.costUs));
  const blamed = blame(trace, 'cacheEvents', repeats);
  if (isLibraryTrifle(facts, blamed.source, costUs)) return [];
  return [
    {
      title: 'Bind groups are made again',
      message: `${plural(repeats.length, 'bind group')} were identical to one made before, and WebGPU never reuses them by itself.`,
      evidence: [
        `That is ${formatPercent(repeats.length / made)} of all bind groups. One typically takes ${formatDuration(costUs / repeats.length)} to make.`,
      ],
      fix: 'Create each bind group once and keep it, by its layout and resources. If a library makes them, look for its graph capture mode.',
      costUs: hostSavingUs(facts, costUs),
      ...blamed,
    },
  ];
}
