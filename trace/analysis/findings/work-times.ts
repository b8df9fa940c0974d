import { groupRows } from '../math/rows.ts';
import { knownValues, quantile } from '../math/statistics.ts';
import type { TraceView } from '../view/trace-view.ts';

/**
 * By row of `trace.commands`: how long its work takes, or NaN. A software adapter's kernels often wait for
 * a core as they run, so there it is the lower quartile of the same kernel at the same size.
 */
export function workTimesOf({ trace, work }: TraceView): Float64Array {
  const { name, program, groupsX, groupsY, groupsZ, durationUs, count } = trace.commands;
  if (!trace.info.adapter?.software) return durationUs;
  const workUs = durationUs.slice(0, count);
  const variants = new Int32Array(count);
  for (const named of groupRows(work, name, trace.strings.length)) {
    const ids = new Map<number, number>();
    for (let index = 0; index < named.length; index++) {
      const row = named[index];
      // A small integer keeps the map quick, and two sizes that collide only share a quartile.
      const key =
        ((Math.imul(program[row], 1_000_003) + groupsX[row] * groupsY[row] * groupsZ[row]) << 1) >> 1;
      if (!ids.has(key)) ids.set(key, ids.size);
      variants[row] = ids.get(key) ?? 0;
    }
    for (const rows of groupRows(named, variants, ids.size)) {
      const quickUs = quantile(knownValues(rows, durationUs), 0.25) ?? NaN;
      for (let index = 0; index < rows.length; index++)
        if (workUs[rows[index]] > quickUs) workUs[rows[index]] = quickUs;
    }
  }
  return workUs;
}
