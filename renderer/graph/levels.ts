import type { Columns } from './columns.ts';
import type { Excerpt } from './excerpt.ts';

// The picture's height is divided into levels. An edge keeps to one, and a node covers its own and the two beside it.

/** An edge past one of these could not be followed by eye. It is left out, unless it touches the excerpt's centre. */
const LONGEST_EDGE_COLUMNS = 12;
const WIDEST_DETOUR_LEVELS = 6;

export interface RoutedEdge {
  edge: number;
  /** Places in the excerpt. */
  from: number;
  to: number;
  level: number;
}

export interface Levels {
  /** By place in the excerpt. */
  levelOf: number[];
  edges: RoutedEdge[];
}

/** The level nearest to `wanted` that none of `taken` holds. Null if it is more than `reach` away. */
function nearestFree(taken: Set<number>[], wanted: number, reach = Infinity): number | null {
  for (let distance = 0; distance <= reach; distance++) {
    for (const level of [wanted + distance, wanted - distance]) {
      if (!taken.some((levels) => levels.has(level))) return level;
    }
  }
  return null;
}

/** Goes from left to right, placing each column's nodes and then the edges into them. */
export function levelsOf({ commands, centre }: Excerpt, { columnOf, columnCount }: Columns): Levels {
  const members = Array.from({ length: columnCount }, (): number[] => []);
  for (const [at, column] of columnOf.entries()) members[column].push(at);
  /** For each column in turn, and for the gap that follows it. */
  const taken = Array.from({ length: 2 * columnCount }, () => new Set<number>());
  const levelOf = commands.map(() => 0);
  const edges: RoutedEdge[] = [];

  const depthOf: number[] = [];
  const usersOf = commands.map((): number[] => []);
  for (const [at, { inputs }] of commands.entries()) {
    depthOf.push(inputs.reduce((depth, { from }) => Math.max(depth, depthOf[from] + 1), 0));
    for (const { from } of inputs) usersOf[from].push(at);
  }

  /** Following only the deepest inputs keeps a chain straight, and puts a join amid its branches. */
  const wantedLevel = (at: number): number => {
    const leads = commands[at].inputs.filter(({ from }) => depthOf[from] === depthOf[at] - 1);
    if (leads.length === 0) return usersOf[at].length === 0 ? 0 : wantedLevel(usersOf[at][0]);
    return Math.trunc(leads.reduce((sum, { from }) => sum + levelOf[from], 0) / leads.length);
  };
  const placeNode = (at: number): void => {
    const levels = taken[2 * columnOf[at]];
    const level = (levelOf[at] = nearestFree([levels], wantedLevel(at))!);
    for (const covered of [level - 1, level, level + 1]) levels.add(covered);
  };
  const routeEdge = (edge: number, from: number, to: number): void => {
    const isKept = from === centre || to === centre;
    if (!isKept && columnOf[to] - columnOf[from] > LONGEST_EDGE_COLUMNS) return;
    const passed = taken.slice(2 * columnOf[from] + 1, 2 * columnOf[to]);
    const fansOut = usersOf[from].length > commands[to].inputs.length;
    const level = nearestFree(passed, levelOf[fansOut ? to : from], isKept ? Infinity : WIDEST_DETOUR_LEVELS);
    if (level === null) return;
    for (const levels of passed) levels.add(level);
    edges.push({ edge, from, to, level });
  };

  for (const column of members) {
    column.sort((a, b) => depthOf[b] - depthOf[a]).forEach(placeNode);
    const arriving = column.flatMap((to) => commands[to].inputs.map((input) => ({ ...input, to })));
    // The shortest choose first.
    arriving.sort((a, b) => columnOf[b.from] - columnOf[a.from]);
    for (const { edge, from, to } of arriving) routeEdge(edge, from, to);
  }
  return { levelOf, edges };
}
