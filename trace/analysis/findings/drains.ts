import { CommandKind, NO_ROW } from '../../model/kinds.ts';
import { countUpTo } from '../math/rows.ts';
import { enqueuedUs } from '../view/command-times.ts';
import type { HostWaits } from '../view/host-waits.ts';
import type { TraceView } from '../view/trace-view.ts';

/** A stop of the host until the device had run every kernel. Waits with no kernel between them are one stop. */
export interface Drain {
  /** The index, in the view's kernels, of the first one after it. */
  nextKernel: number;
  waitedUs: number;
  /** The row in `trace.spans` of its wait for data, or `NO_ROW` if it read nothing back. */
  readSpan: number;
}

/** A wait during which kernels were queued behind its target, or were still being enqueued, drains nothing. */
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
    const nextKernel = countUpTo(view.kernels, last);
    const resumedUs = nextKernel < view.kernels.length ? enqueuedUs(trace, view.kernels[nextKernel]) : NaN;
    if (nextKernel === 0 || !(resumedUs >= waits.endsUs[wait])) return;
    if (drains.at(-1)?.nextKernel !== nextKernel) drains.push({ nextKernel, waitedUs: 0, readSpan: NO_ROW });
    const drain = drains[drains.length - 1];
    drain.waitedUs += waits.endsUs[wait] - Math.max(previousEndUs, waits.startsUs[wait]);
    previousEndUs = waits.endsUs[wait];
    if (readsBack && drain.readSpan === NO_ROW) drain.readSpan = trace.syncs.span[sync];
  });
  return drains;
}
