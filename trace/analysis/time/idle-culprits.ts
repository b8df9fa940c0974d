import { NO_ROW, SpanKind } from '../../model/kinds.ts';
import type { Table } from '../../model/schema.ts';
import type { Coverage } from '../math/coverage.ts';
import { allRows, rowsOfKind, rowsWhere } from '../math/rows.ts';
import type { IdleGap } from '../results/time.ts';
import type { TraceView } from '../view/trace-view.ts';

/** Sets the `culprit` of a few gaps, which come longest first. */
export function nameCulprits(
  { trace: { spans }, compiles, waits }: TraceView,
  device: Coverage,
  gaps: IdleGap[],
): void {
  const leastUs = (gaps.at(-1)?.durationUs ?? Infinity) / 2;
  const work = rowsOfKind(allRows(spans.count), spans.kind, SpanKind.host, SpanKind.api, SpanKind.annotation);
  // A span around all of the device's work, such as a profiler's own, explains no one gap.
  const holdsAll = (row: number): boolean =>
    spans.startUs[row] <= device.startsUs[0] &&
    spans.startUs[row] + spans.durationUs[row] >= device.endsUs[device.count - 1];
  const longWork = rowsWhere(work, (row) => spans.durationUs[row] >= leastUs && !holdsAll(row));
  for (const gap of gaps) {
    let row = NO_ROW;
    if (gap.cause === 'compile') row = mostOverlapping(spans, compiles, gap);
    else if (gap.cause === 'sync') row = mostOverlapping(spans, waits, gap);
    else if (gap.cause === 'host') row = innermostCovering(spans, longWork, gap);
    gap.culprit = row === NO_ROW ? null : { table: 'spans', row };
  }
}

function overlapUs({ startUs, durationUs }: Table<'spans'>, row: number, gap: IdleGap): number {
  return (
    Math.min(startUs[row] + durationUs[row], gap.startUs + gap.durationUs) -
    Math.max(startUs[row], gap.startUs)
  );
}

function mostOverlapping(spans: Table<'spans'>, rows: Int32Array, gap: IdleGap): number {
  let best = NO_ROW;
  let bestUs = 0;
  for (let index = 0; index < rows.length; index++) {
    const us = overlapUs(spans, rows[index], gap);
    if (!(us > bestUs)) continue;
    best = rows[index];
    bestUs = us;
  }
  return best;
}

function innermostCovering(spans: Table<'spans'>, rows: Int32Array, gap: IdleGap): number {
  let best = NO_ROW;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const isShorter = best === NO_ROW || spans.durationUs[row] < spans.durationUs[best];
    if (isShorter && overlapUs(spans, row, gap) >= gap.durationUs / 2) best = row;
  }
  return best;
}
