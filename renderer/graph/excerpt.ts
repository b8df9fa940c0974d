import { Avoidable, CommandFlag } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';

/** A longer step is shown in pages. */
export const MOST_COMMANDS = 2000;
const MOST_EACH_WAY = 16;

export type Subject = { hidesAvoidable?: boolean } & (
  | { kind: 'neighbourhood'; command: number; hops: number }
  /** Rows of `trace.commands`, at most `MOST_COMMANDS` of them. The view opens on `startRow`. */
  | { kind: 'stretch'; first: number; end: number; startRow: number }
);

export interface ExcerptCommand {
  row: number;
  /** Barriers issued since the command before it in the excerpt. */
  barriers: number;
  /** The edges into it that may be drawn: a row of `trace.edges`, and a place in the excerpt. */
  inputs: { edge: number; from: number }[];
  /** All of its edges, wherever they lead. */
  edgesIn: number;
  edgesOut: number;
}

/** A small part of the dependency graph. */
export interface Excerpt {
  /** In queue order. */
  commands: ExcerptCommand[];
  /** The place of the command whose neighbourhood this is, or -1. */
  centre: number;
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
    rows.flatMap((row) => wantedOf(trace, subject, edgesInto(trace, row))).map((edge) => from[edge]);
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
  const places = new Map(rows.map((row, at) => [row, at]));
  const commands = rows.map((row, at): ExcerptCommand => ({
    row,
    barriers: barriersBetween(trace, rows[at - 1] ?? row - 1, row),
    inputs: [],
    edgesIn: firstEdgeInto(trace, row + 1) - firstEdgeInto(trace, row),
    edgesOut: 0,
  }));
  const leaving = edgesOutOf(trace, rows);
  for (const edge of leaving) commands[places.get(from[edge])!].edgesOut++;
  for (const edge of wantedOf(trace, subject, leaving)) {
    const at = places.get(to[edge]);
    if (at !== undefined) commands[at].inputs.push({ edge, from: places.get(from[edge])! });
  }
  return { commands, centre: subject.kind === 'neighbourhood' ? rows.indexOf(subject.command) : -1 };
}
