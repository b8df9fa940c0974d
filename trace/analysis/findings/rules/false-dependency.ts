import { plural } from '../../../format/plural.ts';
import { formatCount } from '../../../format/units.ts';
import { Avoidable, CommandKind, NO_ROW } from '../../../model/kinds.ts';
import type { CommandGraph } from '../../graph/command-graph.ts';
import { commandName, resourceName } from '../../graph/links.ts';
import { orderingOf } from '../../graph/ordering.ts';
import { allRows, groupRows, rowsOfKind, rowsWhere } from '../../math/rows.ts';
import { blame, type Facts, type Fault, shaderSourceOf } from '../rule.ts';

const LEAST_EDGES = 3;
/** Of the longest chain. */
const LEAST_SHORTENING = 0.1;

// A loop that reuses its buffers is healthy, and on Dawn fresh ones would get the same barriers. So edges
// from reuse are shown in the views, and are no finding.
const causes = [
  {
    why: Avoidable.neverWritten,
    problem: 'is bound as read_write but never written',
    fix: 'Declare the binding var<storage, read>, and its layout entry read-only-storage. No other binding of that dispatch may then write the same buffer.',
  },
  {
    why: Avoidable.disjointRanges,
    problem: 'is tracked as a whole, though they use different ranges of it',
    fix: 'Give each range a buffer of its own, or cover all the ranges in one dispatch.',
  },
];

export function falseDependency(facts: Facts): Fault[] {
  const { trace, view, graph, analysis } = facts;
  const { edges, commands } = trace;
  const { depth } = analysis.dependencies;
  const { withoutAvoidable } = analysis.barriers;
  if (depth === null || withoutAvoidable === null) return [];
  const longestAllowed = depth * (1 - LEAST_SHORTENING);
  if (withoutAvoidable.minimum + 1 > longestAllowed) return [];
  const isKernel = (row: number): boolean =>
    commands.kind[row] === CommandKind.kernel && view.includes[row] === 1;
  const avoidable = rowsOfKind(allRows(edges.count), edges.avoidable, ...causes.map(({ why }) => why));
  const avoidableCount = analysis.dependencies.avoidable.reduce((sum, { edges: count }) => sum + count, 0);
  return causes.flatMap(({ why, problem, fix }) => {
    const culprits = rowsWhere(
      avoidable,
      (edge) => edges.avoidable[edge] === why && isKernel(edges.from[edge]) && isKernel(edges.to[edge]),
    );
    if (culprits.length < LEAST_EDGES) return [];
    const shortened =
      culprits.length === avoidableCount ? withoutAvoidable.minimum + 1 : depthWithout(graph, culprits);
    if (shortened > longestAllowed) return [];

    const [worst] = groupRows(culprits, edges.resource, trace.resources.count).sort(
      (a, b) => b.length - a.length,
    );
    const resource =
      edges.resource[worst[0]] === NO_ROW ? 'a buffer' : resourceName(trace, edges.resource[worst[0]]);
    const held = worst.map((edge) => edges.to[edge]);
    const blamed = blame(trace, 'commands', held);
    const shaderSource = shaderSourceOf(trace, held[0]);
    const evidence = [
      `Without these edges the longest chain would have ${plural(shortened, 'command')}, not ${formatCount(depth)}.`,
      `The first makes ${commandName(trace, held[0])} wait for ${commandName(trace, edges.from[worst[0]])}.`,
    ];
    if (trace.info.runtime === 'webgpu') {
      const ordering =
        trace.info.adapter?.backend === 'metal'
          ? "On Metal, Dawn runs a pass's dispatches one at a time anyway"
          : 'Dawn still puts a barrier before each dispatch that writes';
      evidence.push(`${ordering}, so no saving is estimated.`);
    }
    return {
      title: 'Kernels wait for each other needlessly',
      message: `${plural(culprits.length, 'dependency', 'dependencies')} order kernels that share no data: ${resource} ${problem}.`,
      evidence,
      fix,
      costUs: null,
      ...blamed,
      source:
        why === Avoidable.neverWritten ? (shaderSource ?? blamed.source) : (blamed.source ?? shaderSource),
    };
  });
}

function depthWithout(graph: CommandGraph, avoidableEdges: Int32Array): number {
  const from = graph.from.slice();
  for (const edge of avoidableEdges) from[edge] = graph.trueFrom[edge];
  return orderingOf(graph, from).depth;
}
