import { Avoidable, CommandFlag } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';

/** More than this cannot be read, however large the trace. */
export const MOST_COMMANDS = 40;
/** The commands that the edges pass over, summed. Long edges make a picture tall and empty, so they go first. */
const MOST_EDGE_LENGTH = 160;
const MOST_EACH_WAY = 16;

export type Subject = { hidesAvoidable?: boolean } & (
  | { kind: 'neighbourhood'; command: number; hops: number }
  /** Rows of `trace.commands`, at most `MOST_COMMANDS` of them. */
  | { kind: 'stretch'; first: number; end: number }
);

export interface ExcerptCommand {
  row: number;
  /** Barriers issued since the command before it in the excerpt. */
  barriers: number;
  /** Its edges that the excerpt leaves out. */
  hiddenIn: number;
  hiddenOut: number;
}

/** A small part of the dependency graph. */
export interface Excerpt {
  /** In queue order. */
  commands: ExcerptCommand[];
  /** Rows of `trace.edges`. */
  edges: number[];
}

function edgesInto(trace: Trace, row: number): number[] {
  const first = firstEdgeInto(trace, row);
  return Array.from({ length: firstEdgeInto(trace, row + 1) - first }, (_, index) => first + index);
}

/** One pass over the later edges. Most of them fail the first, cheap test. */
function edgesOutOf(trace: Trace, rows: number[]): number[] {
  const { from, count } = trace.edges;
  const [wanted, last] = [new Set(rows), Math.max(...rows)];
  const found = [];
  for (let edge = firstEdgeInto(trace, Math.min(...rows) + 1); edge < count; edge++) {
    if (from[edge] <= last && wanted.has(from[edge])) found.push(edge);
  }
  return found;
}

/** Spreads out from a command, taking the closest in the queue where there are too many. */
function spread(command: number, hops: number, neighbours: (rows: number[]) => number[]): number[] {
  const reached: number[] = [];
  for (let hop = 0, front = [command]; hop < hops && front.length > 0; hop++) {
    front = [...new Set(neighbours(front))]
      .filter((row) => !reached.includes(row))
      .sort((a, b) => Math.abs(a - command) - Math.abs(b - command))
      .slice(0, MOST_EACH_WAY - reached.length);
    reached.push(...front);
  }
  return reached;
}

function wantedOf({ edges }: Trace, { hidesAvoidable }: Subject, some: number[]): number[] {
  return hidesAvoidable ? some.filter((edge) => edges.avoidable[edge] === Avoidable.no) : some;
}

function rowsOf(trace: Trace, subject: Subject): number[] {
  const stretch = (first: number, end: number): number[] =>
    Array.from({ length: Math.min(end, trace.commands.count) - first }, (_, index) => first + index);
  if (subject.kind === 'stretch') return stretch(subject.first, subject.end);

  const { command, hops } = subject;
  const { from, to } = trace.edges;
  // Without edges, the commands around it still show where the barriers fall.
  if (trace.edges.count === 0)
    return stretch(Math.max(0, command - MOST_EACH_WAY), command + MOST_EACH_WAY + 1);
  const before = (rows: number[]): number[] =>
    wantedOf(
      trace,
      subject,
      rows.flatMap((row) => edgesInto(trace, row)),
    ).map((edge) => from[edge]);
  const after = (rows: number[]): number[] =>
    wantedOf(trace, subject, edgesOutOf(trace, rows)).map((edge) => to[edge]);
  return [...spread(command, hops, before), command, ...spread(command, hops, after)].sort((a, b) => a - b);
}

function barriersBetween({ commands }: Trace, after: number, upTo: number): number {
  let barriers = 0;
  for (let row = after + 1; row <= upTo; row++) if (commands.flags[row] & CommandFlag.barrier) barriers++;
  return barriers;
}

export function excerptOf(trace: Trace, subject: Subject): Excerpt {
  const { from, to } = trace.edges;
  const rows = rowsOf(trace, subject);
  if (rows.length === 0) return { commands: [], edges: [] };
  const shown = new Set(rows);
  const leaving = edgesOutOf(trace, rows);
  const centre = subject.kind === 'neighbourhood' ? subject.command : -1;
  const length = (edge: number): number =>
    from[edge] === centre || to[edge] === centre ? 0 : rows.indexOf(to[edge]) - rows.indexOf(from[edge]);
  let room = MOST_EDGE_LENGTH;
  const edges = wantedOf(trace, subject, leaving)
    .filter((edge) => shown.has(to[edge]))
    .sort((a, b) => length(a) - length(b))
    .filter((edge) => (room -= length(edge)) >= 0);

  const countAt = (some: number[], end: Int32Array, row: number): number =>
    some.reduce((count, edge) => count + Number(end[edge] === row), 0);
  const commands = rows.map((row, at) => ({
    row,
    barriers: barriersBetween(trace, rows[at - 1] ?? row - 1, row),
    hiddenIn: firstEdgeInto(trace, row + 1) - firstEdgeInto(trace, row) - countAt(edges, to, row),
    hiddenOut: countAt(leaving, from, row) - countAt(edges, from, row),
  }));
  return { commands, edges };
}
