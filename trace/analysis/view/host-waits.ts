import { NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, rowsWhere } from '../math/rows.ts';

/** The timed waits of the host, in the order that they ended. */
export interface HostWaits {
  /** Rows of `trace.syncs`. */
  syncs: Int32Array;
  startsUs: Float64Array;
  endsUs: Float64Array;
  /** Wait `i` was for the commands `targets[firstTarget[i]]` up to `targets[firstTarget[i + 1]]`. */
  firstTarget: Int32Array;
  targets: Int32Array;
}

/** A wait that names no command is taken to be for the last one before it. */
export function hostWaits(
  { syncs, syncTargets, spans }: Trace,
  isWanted: (endUs: number) => boolean,
): HostWaits {
  const endOf = (sync: number): number =>
    spans.startUs[syncs.span[sync]] + spans.durationUs[syncs.span[sync]];
  const rows = rowsWhere(allRows(syncs.count), (sync) => {
    if (syncs.kind[sync] !== SyncKind.wait || syncs.span[sync] === NO_ROW) return false;
    return !Number.isNaN(endOf(sync)) && isWanted(endOf(sync));
  });
  if (rows.some((sync, index) => index > 0 && endOf(sync) < endOf(rows[index - 1]))) {
    rows.sort((a, b) => endOf(a) - endOf(b));
  }

  const cursors = new Int32Array(syncs.count);
  for (let row = 0; row < syncTargets.count; row++) cursors[syncTargets.sync[row]]++;
  const firstTarget = new Int32Array(rows.length + 1);
  const targets = new Int32Array(syncTargets.count + rows.length);
  const startsUs = new Float64Array(rows.length);
  const endsUs = new Float64Array(rows.length);
  const isListed = new Uint8Array(syncs.count);
  rows.forEach((sync, wait) => {
    let count = cursors[sync];
    if (count === 0 && syncs.after[sync] !== NO_ROW) targets[firstTarget[wait] + count++] = syncs.after[sync];
    cursors[sync] = firstTarget[wait];
    firstTarget[wait + 1] = firstTarget[wait] + count;
    isListed[sync] = 1;
    startsUs[wait] = spans.startUs[syncs.span[sync]];
    endsUs[wait] = endOf(sync);
  });
  for (let row = 0; row < syncTargets.count; row++) {
    const sync = syncTargets.sync[row];
    if (isListed[sync]) targets[cursors[sync]++] = syncTargets.command[row];
  }
  return { syncs: rows, startsUs, endsUs, firstTarget, targets };
}
