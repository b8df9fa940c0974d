import type { LoadedRun } from '../state/index.ts';

export function hasNoEvents(run: LoadedRun | null): boolean {
  if (run === null) return true;
  const { commands, spans, cacheEvents, counters, allocations } = run.trace;
  return [commands, spans, cacheEvents, counters, allocations].every(({ count }) => count === 0);
}
