import { CommandFlag } from '../../model/kinds.ts';
import { runtimeBarrierRule } from '../../rules/runtime-barriers.ts';
import type { BarrierCounts, Barriers } from '../results/graph.ts';
import { Buckets } from '../view/buckets.ts';
import { barrierCausesOf } from './barrier-causes.ts';
import type { CommandGraph } from './command-graph.ts';
import { type Ordering, orderingOf } from './ordering.ts';

const LISTED_CAUSES = 200;

export function barriersOf(graph: CommandGraph, ordering: Ordering): Barriers {
  const { view } = graph;
  const { info, commands } = view.trace;
  const buckets = new Buckets(view.extent);
  const [issued, needed, minimum, runtime] = Array.from({ length: 4 }, () => new Int32Array(buckets.count));
  let depth = 1;
  for (let index = 0; index < view.commands.length; index++) {
    const row = view.commands[index];
    const bucket = buckets.indexOfCommand(view, row);
    if (commands.flags[row] & CommandFlag.barrier) issued[bucket]++;
    if (commands.flags[row] & CommandFlag.runtimeBarrier) runtime[bucket]++;
    needed[bucket] += ordering.needsBarrier[row];
    if (ordering.levels[row] <= depth) continue;
    depth++;
    minimum[bucket]++;
  }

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
  const causes = barrierCausesOf(graph);
  const avoidable = causes.reduce((sum, cause) => sum + (cause.avoidable === 'no' ? 0 : cause.count), 0);
  return {
    ...countsBy((counts) => counts.reduce((sum, count) => sum + count)),
    source: info.barriers,
    isLowerBound: knowsNeeded && info.dependencies === 'partial',
    withoutAvoidable: knowsNeeded
      ? { needed: relaxed.needed, minimum: Math.max(0, relaxed.depth - 1) }
      : null,
    avoidable: knowsIssued && knowsNeeded ? avoidable : null,
    overTime: buckets.series((bucket) => countsBy((counts) => counts[bucket])),
    causes: causes.slice(0, LISTED_CAUSES),
  };
}
