import { plural } from '../../../format/plural.ts';
import { formatCount } from '../../../format/units.ts';
import { CommandFlag } from '../../../model/kinds.ts';
import { orderingOf } from '../../graph/ordering.ts';
import { rowsWhere } from '../../math/rows.ts';
import { blame, type Facts, type Fault } from '../rule.ts';

const LEAST_BARRIERS = 4;
const LEAST_SHARE = 0.25;

/** Only where a barrier stops a whole queue. Dawn's are per resource, and no order of dispatches removes one. */
export function avoidableBarriers({ trace, view, graph, analysis }: Facts): Fault[] {
  const { issued, needed, minimum, runtime, source } = analysis.barriers;
  if (issued === null || source === 'modelled' || trace.info.dependencies !== 'complete') return [];
  const leastSaved = Math.max(LEAST_BARRIERS, issued * LEAST_SHARE);
  if (trace.info.order === 'waves' || issued - (minimum ?? 0) < leastSaved) return [];
  // Work cannot be moved ahead of a submit or a wait that came before it was enqueued.
  const fences = new Uint8Array(trace.commands.count + 1);
  for (let sync = 0; sync < trace.syncs.count; sync++) fences[trace.syncs.after[sync] + 1] = 1;
  const { depth, levels } = orderingOf(graph, graph.from, fences);
  const fewest = Math.max(0, depth - 1);
  if (issued - fewest < leastSaved) return [];

  let deepest = 0;
  const needless = rowsWhere(view.commands, (row) => {
    const isLate = levels[row] <= deepest;
    deepest = Math.max(deepest, levels[row]);
    return isLate && (trace.commands.flags[row] & CommandFlag.barrier) !== 0;
  });
  const evidence = [
    `This order needs ${formatCount(needed)}. The best order between the same submits and waits needs ${formatCount(fewest)}.`,
  ];
  if (source === 'engine') {
    const beneath = runtime ? ` (${formatCount(runtime)} barriers, modelled)` : '';
    evidence.push(
      `These are the engine's own. Dawn's ordering${beneath} would stay, so no saving is estimated.`,
    );
  }
  return [
    {
      title: 'Another order needs fewer barriers',
      message: `${plural(issued - fewest, 'barrier')} of ${formatCount(issued)} would go if independent commands were enqueued side by side.`,
      evidence,
      fix:
        source === 'engine'
          ? "Create the engine with order: 'waves', which sorts pending commands by dependency level."
          : 'Enqueue independent chains level by level, or give commands wait lists instead of barriers.',
      costUs: null,
      ...blame(trace, 'commands', needless),
    },
  ];
}
