import { Graph, type GraphLabel, layout, type Point, type RankerFunction } from '@dagrejs/dagre';
import type { Trace } from '../../trace/model/trace.ts';
import type { Excerpt } from './excerpt.ts';
import { type GraphPicture, LABEL, NODE } from './picture.ts';

const GAP_PX = 18;

/** A command goes right of all that it waits for, and of every command before its barrier. */
function columnsOf({ edges: { from, to } }: Trace, { commands, edges }: Excerpt): Map<number, number> {
  const columns = new Map<number, number>();
  let [bandStart, last] = [0, -1];
  for (const { row, barriers } of commands) {
    if (barriers > 0) bandStart = last + 1;
    const afterInputs = edges.filter((edge) => to[edge] === row).map((edge) => columns.get(from[edge])! + 1);
    const column = Math.max(bandStart, ...afterInputs);
    columns.set(row, column);
    last = Math.max(last, column);
  }
  return columns;
}

export function layOut(trace: Trace, excerpt: Excerpt): GraphPicture {
  const { from, to } = trace.edges;
  const columns = columnsOf(trace, excerpt);
  // Dagre keeps every other rank for labels, and adds a root of its own before the first.
  const ranker: RankerFunction = (ranked) => {
    for (const id of ranked.nodes()) ranked.node(id).rank = 2 * (columns.get(Number(id)) ?? -1);
  };
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    nodesep: 12,
    edgesep: 16,
    ranksep: 2 * GAP_PX,
    marginx: 44,
    marginy: 26,
    ranker: ranker as unknown as GraphLabel['ranker'],
  });
  for (const { row } of excerpt.commands) graph.setNode(String(row), { ...NODE });
  const ends = (edge: number): [string, string] => [String(from[edge]), String(to[edge])];
  for (const edge of excerpt.edges) graph.setEdge(...ends(edge), { ...LABEL, labelpos: 'c' });
  layout(graph);

  const pointOf = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
  const commands = excerpt.commands.map((command) => ({
    ...command,
    ...pointOf(graph.node(String(command.row))),
  }));
  const edges = excerpt.edges.map((edge) => {
    const placed = graph.edge(...ends(edge));
    return { edge, points: placed.points.map(pointOf), label: pointOf(placed) };
  });
  const barriers = commands
    .filter((command) => command.barriers > 0)
    .map(({ x, barriers: count }) => ({ x: x - NODE.width / 2 - GAP_PX / 2 - 1, count }));
  const { width, height } = graph.graph();
  return { width, height, commands, edges, barriers };
}
