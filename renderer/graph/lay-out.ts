// Written by hand because a general layout takes about a millisecond for each command, and a step can have thousands.
import { columnsOf } from './columns.ts';
import type { Excerpt } from './excerpt.ts';
import { levelsOf } from './levels.ts';
import { BEND_PX, type GraphPicture, LABEL_PX, NODE } from './picture.ts';

const LEVEL_PX = 25;
const MARGIN_PX = 44;

export function layOut(excerpt: Excerpt): GraphPicture {
  const columns = columnsOf(excerpt);
  const { columnOf, columnCount } = columns;
  const { levelOf, edges: routed } = levelsOf(excerpt, columns);

  // An edge's label stands just before the node that it leads to.
  const labelled = new Set(routed.map(({ to }) => columnOf[to]));
  const lefts = [MARGIN_PX];
  for (let column = 1; column < columnCount; column++) {
    lefts.push(lefts[column - 1] + NODE.width + 2 * BEND_PX + (labelled.has(column) ? LABEL_PX : 0));
  }
  const levels = [...new Set([0, ...levelOf, ...routed.map(({ level }) => level)])];
  const topLevel = Math.min(...levels);
  const yOf = (level: number): number => MARGIN_PX + (level - topLevel) * LEVEL_PX;

  const commands = excerpt.commands.map(({ row, edgesIn, edgesOut }, at) => ({
    row,
    x: lefts[columnOf[at]] + NODE.width / 2,
    y: yOf(levelOf[at]),
    hiddenIn: edgesIn,
    hiddenOut: edgesOut,
  }));
  for (const { from, to } of routed) {
    commands[from].hiddenOut--;
    commands[to].hiddenIn--;
  }
  return {
    width: lefts.at(-1)! + NODE.width + MARGIN_PX,
    height: yOf(Math.max(...levels)) + MARGIN_PX,
    commands,
    edges: routed.map(({ edge, from, to, level }) => ({
      edge,
      from: commands[from],
      to: commands[to],
      y: yOf(level),
    })),
    barriers: columns.barriers.map(({ column, count }) => ({
      x: column === 0 ? MARGIN_PX - BEND_PX : lefts[column - 1] + NODE.width + BEND_PX,
      count,
    })),
  };
}
