import { CommandFlag } from '../../model/kinds.ts';
import { runtimeBarrierRule } from '../../rules/runtime-barriers.ts';
import type { BarrierCounts, Barriers } from '../results/graph.ts';
import { Buckets } from '../view/buckets.ts';
import type { TraceView } from '../view/trace-view.ts';
import { barrierCausesOf } from './barrier-causes.ts';
import type { CommandGraph } from './command-graph.ts';
import { type Ordering, orderingOf } from './ordering.ts';

export function barriersOf(graph: CommandGraph, ordering: Ordering): Barriers {
  const { view } = graph;
  const { info } = view.trace;
  const buckets = new Buckets(view.extent);
  const { issued, needed, minimum, runtime } = countInBuckets(view, ordering, buckets);
  const knowsIssued = info.barriers !== 'unknown';
  // CUDA streams and CPUs have no barriers to need, whatever the edges say.
  const hasBarriers = knowsIssued || info.runtime === 'webgpu' || info.runtime === 'opencl';
  const knowsNeeded = hasBarriers && info.dependencies !== 'unknown';
  const knowsRuntime =
    info.barriers === 'engine' && runtimeBarrierRule(info.adapter?.backend ?? 'unknown') !== null;
  const countsBy = (read: (counts: Int32Array) => number): BarrierCounts => ({
    issued: knowsIssued ? read(issued) : null,
    needed: knowsNeeded ? read(needed) : null,
    minimum: knowsNeeded ? read(minimum) : null,
    runtime: knowsRuntime ? read(runtime) : null,
  });
  const relaxed = graph.trueFrom === graph.from ? ordering : orderingOf(graph, graph.trueFrom);
  const { causes, avoidable } = barrierCausesOf(graph);
  return {
    ...countsBy((counts) => counts.reduce((sum, count) => sum + count)),
    source: info.barriers,
    isLowerBound: knowsNeeded && info.dependencies === 'partial',
    withoutAvoidable: knowsNeeded
      ? { needed: relaxed.needed, minimum: Math.max(0, relaxed.depth - 1) }
      : null,
    avoidable: knowsIssued && knowsNeeded ? avoidable : null,
    overTime: buckets.series((bucket) => countsBy((counts) => counts[bucket])),
    causes,
  };
}

function countInBuckets(
  view: TraceView,
  { needsBarrier, levels }: Ordering,
  buckets: Buckets,
): Record<keyof BarrierCounts, Int32Array> {
  const { commands } = view;
  const { flags } = view.trace.commands;
  const { barrier, runtimeBarrier } = CommandFlag;
  const issued = new Int32Array(buckets.count);
  const needed = issued.slice();
  const minimum = issued.slice();
  const runtime = issued.slice();
  let depth = 1;
  for (let index = 0; index < commands.length; index++) {
    const row = commands[index];
    const bucket = buckets.indexOfCommand(view, row);
    issued[bucket] += +((flags[row] & barrier) !== 0);
    runtime[bucket] += +((flags[row] & runtimeBarrier) !== 0);
    needed[bucket] += needsBarrier[row];
    const added = Math.max(0, levels[row] - depth);
    minimum[bucket] += added;
    depth += added;
  }
  return { issued, needed, minimum, runtime };
}
