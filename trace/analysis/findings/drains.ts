import { CommandKind, NO_ROW } from '../../model/kinds.ts';
import { countUpTo } from '../math/rows.ts';
import { enqueuedUs } from '../view/command-times.ts';
import type { HostWaits } from '../view/host-waits.ts';
import type { TraceView } from '../view/trace-view.ts';

/** A stop of the host until the device had run all its work. Waits with no work between them are one stop. */
export interface Drain {
  /** The index, in the view's `work`, of the first command after it. */
  nextWork: number;
  waitedUs: number;
  /** The row in `trace.spans` of its wait for data, or `NO_ROW` if it read nothing back. */
  readSpan: number;
}

/** A wait during which work was queued behind its target, or was still being enqueued, drains nothing. */
export function drainsOf(view: TraceView, waits: HostWaits): Drain[] {
  const { trace } = view;
  const { kind } = trace.commands;
  const drains: Drain[] = [];
  let previousEndUs = -Infinity;
  waits.syncs.forEach((sync, wait) => {
    let last = NO_ROW;
    let readsBack = false;
    for (let link = waits.firstTarget[wait]; link < waits.firstTarget[wait + 1]; link++) {
      last = Math.max(last, waits.targets[link]);
      readsBack ||= kind[waits.targets[link]] === CommandKind.readback;
    }
    const nextWork = countUpTo(view.work, last);
    const resumedUs = nextWork < view.work.length ? enqueuedUs(trace, view.work[nextWork]) : NaN;
    if (nextWork === 0 || !(resumedUs >= waits.endsUs[wait])) return;
    if (drains.at(-1)?.nextWork !== nextWork) drains.push({ nextWork, waitedUs: 0, readSpan: NO_ROW });
    const drain = drains[drains.length - 1];
    drain.waitedUs += waits.endsUs[wait] - Math.max(previousEndUs, waits.startsUs[wait]);
    previousEndUs = waits.endsUs[wait];
    if (readsBack && drain.readSpan === NO_ROW) drain.readSpan = trace.syncs.span[sync];
  });
  return drains;
}
