import type { CacheStats } from '../results/caches.ts';
import { cachesHolding, type Facts } from './rule.ts';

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
