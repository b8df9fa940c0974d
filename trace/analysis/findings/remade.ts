import type { CacheStats } from '../results/caches.ts';
import { cachesHolding, type Facts, runTimeUs } from './rule.ts';

/** Of the run's time after warm-up. */
const LEAST_LIBRARY_SHARE = 0.05;

/** Rows of `trace.cacheEvents` at which a program without a cache made an object that it had made before. */
export function remade(facts: Facts, holds: CacheStats['holds']): Int32Array {
  const uncached = cachesHolding(facts, holds).filter(({ stats }) => stats.policy === 'none');
  if (uncached.length === 1) return uncached[0].repeatMisses;
  return Int32Array.from(uncached.flatMap(({ repeatMisses }) => Array.from(repeatMisses))).sort();
}

/** Rows at which a thread made for one device what it had made for another. Each device has caches of its own. */
export function remadeOnNewDevices(facts: Facts, holds: CacheStats['holds']): number[] {
  const { key, thread } = facts.trace.cacheEvents;
  const firstOnTheirDevices = cachesHolding(facts, holds)
    .filter(({ stats }) => stats.policy === 'none')
    .flatMap(({ coldMisses }) => Array.from(coldMisses));
  const seen = new Set<string>();
  return firstOnTheirDevices.filter((row) => {
    const identity = `${thread[row]} ${key[row]}`;
    const isRepeat = seen.has(identity);
    seen.add(identity);
    return isRepeat;
  });
}

/**
 * Whether what a library does for the line `source` costs too little to be worth working around. A line that
 * compiles pipelines as well as making other objects is a call into a library, since a program's own code has a
 * line for each.
 */
export function isLibraryTrifle(facts: Facts, source: string | null, costUs: number): boolean {
  const { trace, view, analysis } = facts;
  const { steps } = analysis;
  const isLibraryCall = cachesHolding(facts, 'pipelines').some(({ coldMisses }) =>
    coldMisses.some((row) => trace.strings[trace.cacheEvents.location[row]] === source),
  );
  const steadyUs =
    steps?.medianUs && steps.medianCommands > 0
      ? (steps.medianUs * view.commands.length) / steps.medianCommands
      : runTimeUs(facts);
  return isLibraryCall && costUs < steadyUs * LEAST_LIBRARY_SHARE;
}
