import { NO_ROW } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, groupRows, rowsWhere } from '../math/rows.ts';
import type { Memory, MemoryGroup } from '../results/memory.ts';
import { Buckets } from '../view/buckets.ts';
import { includesTime, type TraceView } from '../view/trace-view.ts';
import { allocationsFromCounters } from './counters.ts';

const LISTED_GROUPS = 200;

type Totals = Omit<Memory, 'allocations' | 'byLabel'>;
const UNKNOWN_TOTALS: Totals = {
  peakBytes: null,
  liveBytesAtEnd: null,
  peakAllocation: null,
  overTime: { axis: 'order', points: [] },
};

export interface MemoryAnalysis {
  summary: Memory;
  /** Rows of `trace.allocations` up to the end of the view. Earlier ones give the memory that it starts with. */
  changes: Int32Array;
  /** Those within the view that took memory. */
  takes: Int32Array;
}

export function memoryOf(view: TraceView): MemoryAnalysis {
  const { trace } = view;
  const none = new Int32Array(0);
  const unlisted = { peakAllocation: null, allocations: null, byLabel: [] };
  if (trace.allocations.count === 0) {
    // Counters give the total, and nothing about single buffers.
    const allocations = allocationsFromCounters(trace);
    const totals =
      allocations === null ? UNKNOWN_TOTALS : totalsOf({ ...view, trace: { ...trace, allocations } }).totals;
    return { summary: { ...totals, ...unlisted }, changes: none, takes: none };
  }
  const { timeUs, deltaBytes } = trace.allocations;
  const { totals, changes } = totalsOf(view);
  const takes = rowsWhere(changes, (row) => deltaBytes[row] > 0 && includesTime(view, timeUs[row]));
  const byLabel = groupRows(changes, groupIds(trace), trace.strings.length * 2)
    .map((rows) => groupOf(view, rows))
    .filter((group) => group.peakBytes > 0)
    .sort((a, b) => b.peakBytes - a.peakBytes)
    .slice(0, LISTED_GROUPS);
  return { summary: { ...totals, allocations: takes.length, byLabel }, changes, takes };
}

function totalsOf(view: TraceView): { totals: Totals; changes: Int32Array } {
  const { trace, scope, window } = view;
  const { timeUs, deltaBytes, count } = trace.allocations;
  const endUs = scope === null || window === null ? Infinity : window.endUs;
  const changes = rowsWhere(
    allRows(count),
    (row) => Number.isFinite(deltaBytes[row]) && !(timeUs[row] >= endUs),
  );
  const { peakBytes, liveBytesAtEnd, peakRow } = usageOf(view, changes);
  const peakAllocation = peakRow === NO_ROW ? null : peakRow;
  return {
    totals: { peakBytes, liveBytesAtEnd, peakAllocation, overTime: overTime(view, changes) },
    changes,
  };
}

/** By allocation: its resource's label, or else the line that made the resource, numbered after the labels. */
function groupIds({ allocations, resources, strings }: Trace): Int32Array {
  const byResource = new Int32Array(resources.count).fill(NO_ROW);
  const ids = new Int32Array(allocations.count);
  for (let row = 0; row < allocations.count; row++) {
    const resource = allocations.resource[row];
    if (byResource[resource] === NO_ROW) {
      byResource[resource] = resources.label[resource] || strings.length + allocations.location[row];
    }
    ids[row] = byResource[resource];
  }
  return ids;
}

function usageOf(
  view: TraceView,
  rows: Int32Array,
): Omit<MemoryGroup, 'label' | 'source' | 'firstAllocation'> & { peakRow: number } {
  const { timeUs, deltaBytes } = view.trace.allocations;
  const usage = { allocations: 0, allocatedBytes: 0, peakBytes: 0, liveBytesAtEnd: 0, peakRow: NO_ROW };
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const isInView = includesTime(view, timeUs[row]);
    usage.liveBytesAtEnd += deltaBytes[row];
    if (!isInView || usage.liveBytesAtEnd > usage.peakBytes) {
      usage.peakBytes = usage.liveBytesAtEnd;
      usage.peakRow = row;
    }
    if (!isInView || deltaBytes[row] < 0) continue;
    usage.allocations++;
    usage.allocatedBytes += deltaBytes[row];
  }
  return usage;
}

function groupOf(view: TraceView, rows: Int32Array): MemoryGroup {
  const { allocations, resources, strings } = view.trace;
  const { peakRow: _peakRow, ...usage } = usageOf(view, rows);
  return {
    label: strings[resources.label[allocations.resource[rows[0]]]] || 'unlabelled',
    source: strings[allocations.location[rows[0]]] || null,
    ...usage,
    firstAllocation: rows[0],
  };
}

function overTime(view: TraceView, rows: Int32Array): Memory['overTime'] {
  if (view.window === null) return { axis: 'order', points: [] };
  const { timeUs, deltaBytes } = view.trace.allocations;
  const buckets = new Buckets({ axis: 'time', start: view.window.startUs, end: view.window.endUs });
  const netBytes = new Float64Array(buckets.count);
  const highestBytes = new Float64Array(buckets.count);
  let liveBytes = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (!includesTime(view, timeUs[row])) {
      liveBytes += deltaBytes[row];
      continue;
    }
    const bucket = buckets.indexOf(timeUs[row]);
    netBytes[bucket] += deltaBytes[row];
    highestBytes[bucket] = Math.max(highestBytes[bucket], netBytes[bucket]);
  }
  return buckets.series((bucket) => {
    const peakBytes = liveBytes + highestBytes[bucket];
    liveBytes += netBytes[bucket];
    return { liveBytes, peakBytes };
  });
}
