import { SpanKind } from '../../model/kinds.ts';
import { Coverage } from '../math/coverage.ts';
import { allRows } from '../math/rows.ts';
import type { GpuTime, TimeBreakdown } from '../results/time.ts';
import { byKind, type TraceView } from '../view/trace-view.ts';

/** When each kind of thing was going on, within a view. */
export interface Activity {
  /** Kernels, render passes and device work of no stated kind. */
  computing: Coverage;
  device: Coverage;
  compiling: Coverage;
  waiting: Coverage;
}

export function activityOf(view: TraceView): Activity {
  const { trace, scope, window, compiles, waits } = view;
  const cut = scope === null || window === null ? [] : [window.startUs, window.endUs];
  // A command that starts before a time range still keeps the device busy within it.
  const { work, unclassified, transfers } =
    scope?.axis === 'time' ? byKind(trace, allRows(trace.commands.count)) : view;
  const coverageOf = (rows: Int32Array): Coverage => Coverage.of(trace.commands, rows, ...cut);
  const computing = coverageOf(work).union(coverageOf(unclassified));
  return {
    computing,
    device: computing.union(coverageOf(transfers)),
    compiling: Coverage.of(trace.spans, compiles, ...cut),
    waiting: Coverage.of(trace.spans, waits, ...cut),
  };
}

export function gpuTimeOf({ device }: Activity): GpuTime {
  if (device.count === 0) return { busyUs: null, idleUs: null, spanUs: null };
  const spanUs = device.endsUs[device.count - 1] - device.startsUs[0];
  return { busyUs: device.totalUs, idleUs: Math.max(0, spanUs - device.totalUs), spanUs };
}

export function breakdownOf(
  { window, commands, transfers, trace }: TraceView,
  activity: Activity,
): TimeBreakdown | null {
  if (window === null || window.endUs === window.startUs) return null;
  const { computing, device, compiling, waiting } = activity;
  const wallUs = window.endUs - window.startUs;
  const compilesUs = compiling.outsideUs(device);
  const blockedUs = compiling.union(waiting).outsideUs(device);
  // Another tool's log without any device work may just not record it.
  const isKnownIdle =
    commands.length === 0 && (trace.commands.count > 0 || trace.info.format === 'queuescope');
  const isTimed = device.count > 0 || isKnownIdle;
  const hasUntimedTransfers = device === computing && transfers.some((row) => trace.commands.bytes[row] > 0);
  const records = (kind: number): boolean =>
    trace.info.format === 'queuescope' || trace.spans.kind.subarray(0, trace.spans.count).includes(kind);
  const atLeastZero = (us: number): number => Math.max(0, us);
  return {
    wallUs,
    kernelsUs: isTimed ? computing.totalUs : null,
    transfersUs: isTimed && !hasUntimedTransfers ? atLeastZero(device.totalUs - computing.totalUs) : null,
    compilesUs: records(SpanKind.compile) ? atLeastZero(compilesUs) : null,
    waitingUs: records(SpanKind.wait) ? atLeastZero(blockedUs - compilesUs) : null,
    hostUs: atLeastZero(wallUs - device.totalUs - blockedUs),
  };
}
