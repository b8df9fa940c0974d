import { NO_ROW } from '../../model/kinds.ts';
import { StampRule } from '../../rules/stamp-rule.ts';
import type { CommandGraph } from './command-graph.ts';

/** What a set of edges demands of the commands in a view. */
export interface Ordering {
  /** By row: the commands on the longest chain that ends with it. */
  levels: Int32Array;
  depth: number;
  /** By row: 1 where the stamp rule puts a barrier before it. */
  needsBarrier: Uint8Array;
  needed: number;
}

/** `from` gives each edge's source. No command moves ahead of a row that `fences` marks. */
export function orderingOf(
  { view, firstEdge }: CommandGraph,
  from: Int32Array,
  fences?: Uint8Array,
): Ordering {
  const { commands } = view;
  const levels = new Int32Array(view.trace.commands.count);
  const needsBarrier = new Uint8Array(levels.length);
  let depth = 0;
  let needed = 0;
  let lowestLevel = 1;
  const stampRule = new StampRule();
  for (let index = 0; index < commands.length; index++) {
    const row = commands[index];
    if (fences !== undefined && fences[row] === 1) lowestLevel = Math.max(1, depth);
    let level = lowestLevel;
    let latest = NO_ROW;
    for (let edge = firstEdge[row], end = firstEdge[row + 1]; edge < end; edge++) {
      const source = from[edge];
      if (source === NO_ROW) continue;
      level = Math.max(level, levels[source] + 1);
      latest = Math.max(latest, source);
    }
    levels[row] = level;
    if (level > depth) depth = level;
    if (!stampRule.needsBarrier(row, latest)) continue;
    needsBarrier[row] = 1;
    needed++;
  }
  return { levels, depth, needsBarrier, needed };
}
