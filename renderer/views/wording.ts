import type { Analysis, CacheStats } from '../../trace/analysis/index.ts';
import type { Basis } from '../components/basis.tsx';

/** `readAfterWrite` as "read after write". */
export function words(identifier: string): string {
  return identifier.replace(/[A-Z]/g, ' $&').toLowerCase();
}

export function deviceName({ info }: Analysis): string {
  return info.runtime === 'cpu' ? 'Device' : 'GPU';
}

export function barrierBasis({ barriers: { source } }: Analysis): Basis {
  return source === 'engine' || source === 'logged' ? 'measured' : source;
}

/** WebGPU reports no hits, so the reuse in a captured program is inferred from its calls. */
export function cacheBasis(...caches: CacheStats[]): Basis {
  return caches.some(({ policy }) => policy === 'none') ? 'modelled' : 'measured';
}

/** `file:line` without its folders. */
export function shortLocation(location: string): string {
  return location.split(/[\\/]/).at(-1)!;
}

export function lineOf(location: string): number {
  return Number(/:(\d+)(:\d+)?$/.exec(location)?.[1]);
}
