import { CommandKind, SpanKind } from '../../model/kinds.ts';
import { Coverage } from '../math/coverage.ts';
import { allRows, rowsOfKind } from '../math/rows.ts';
import type { GpuTime, TimeBreakdown } from '../results/time.ts';
import type { TraceView } from '../view/trace-view.ts';

/** When each kind of thing was going on, within a view. */
export interface Activity {
  /** Kernels, render passes and device work of no stated kind. */
  computing: Coverage;
  device: Coverage;
  compiling: Coverage;
  waiting: Coverage;
}

export function activityOf({ trace, scope, window, commands, compiles, waits }: TraceView): Activity {
  const cut = scope === null || window === null ? [] : [window.startUs, window.endUs];
  // A command that starts before a time range still keeps the device busy within it.
  const rows = scope?.axis === 'time' ? allRows(trace.commands.count) : commands;
  const coverageOf = (...kinds: number[]): Coverage =>
    Coverage.of(trace.commands, rowsOfKind(rows, trace.commands.kind, ...kinds), ...cut);
  const { kernel, render, other, copy, clear, upload, readback } = CommandKind;
  const computing = coverageOf(kernel, render, other);
  return {
    computing,
    device: computing.union(coverageOf(copy, clear, upload, readback)),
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
  { window, commands, trace }: TraceView,
  activity: Activity,
): TimeBreakdown | null {
  if (window === null || window.endUs === window.startUs) return null;
  const { computing, device, compiling, waiting } = activity;
  const wallUs = window.endUs - window.startUs;
  const withCompiles = device.union(compiling);
  const withWaitsUs = withCompiles.union(waiting).totalUs;
  // Another tool's log without any device work may just not record it.
  const isKnownIdle =
    commands.length === 0 && (trace.commands.count > 0 || trace.info.format === 'queuescope');
  const isTimed = device.count > 0 || isKnownIdle;
  const hasUntimedTransfers = device === computing && commands.some((row) => trace.commands.bytes[row] > 0);
  const records = (kind: number): boolean =>
    trace.info.format === 'queuescope' || trace.spans.kind.subarray(0, trace.spans.count).includes(kind);
  const atLeastZero = (us: number): number => Math.max(0, us);
  return {
    wallUs,
    kernelsUs: isTimed ? computing.totalUs : null,
    transfersUs: isTimed && !hasUntimedTransfers ? atLeastZero(device.totalUs - computing.totalUs) : null,
    compilesUs: records(SpanKind.compile) ? atLeastZero(withCompiles.totalUs - device.totalUs) : null,
    waitingUs: records(SpanKind.wait) ? atLeastZero(withWaitsUs - withCompiles.totalUs) : null,
    hostUs: atLeastZero(wallUs - withWaitsUs),
  };
}
