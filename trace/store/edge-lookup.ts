import type { Trace } from '../model/trace.ts';

/** The first edge into `command` or a later one. A command's own edges run up to `firstEdgeInto(command + 1)`. */
export function firstEdgeInto({ edges }: Trace, command: number): number {
  let low = 0;
  let high = edges.count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (edges.to[middle] < command) low = middle + 1;
    else high = middle;
  }
  return low;
}
