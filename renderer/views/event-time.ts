import type { EventRef } from '../../trace/analysis/index.ts';
import type { Trace } from '../../trace/model/trace.ts';

/** NaN if the source gives it no time. */
export function timeOfEvent(trace: Trace, { table, row }: EventRef): number {
  return table === 'commands' || table === 'spans' ? trace[table].startUs[row] : trace[table].timeUs[row];
}
