import { type EdgeReason, type KindOf, NO_ROW, SyncKind } from '../model/kinds.ts';
import type { TraceWriter } from '../recording/trace-writer.ts';

/** Above this, a set finds repeats faster than a search does. */
const FEW = 16;

function distinct(rows: number[]): number[] {
  if (rows.length > FEW) return [...new Set(rows)];
  return rows.length < 2 ? rows : rows.filter((row, index) => rows.indexOf(row) === index);
}

export function addEdge({ edges }: TraceWriter, from: number, to: number, reason: number): void {
  const slot = edges.add();
  edges.columns.from[slot] = from;
  edges.columns.to[slot] = to;
  edges.columns.reason[slot] = reason;
}

/** Gives the newest command, or `to`, an edge from each of `sources` that is an earlier command, once. */
export function addEdges(
  writer: TraceWriter,
  sources: number[],
  reason: KindOf<typeof EdgeReason>,
  to = writer.commands.count - 1,
): void {
  for (const from of distinct(sources)) if (from !== NO_ROW && from < to) addEdge(writer, from, to, reason);
}

export function addFlush(writer: TraceWriter, span = NO_ROW, after = writer.commands.count - 1): void {
  writer.syncs.append({ kind: SyncKind.flush, after, span });
}

/** The host waited for `targets`, having enqueued up to the command `after`. */
export function addWait(
  writer: TraceWriter,
  targets: number[],
  span = NO_ROW,
  after = writer.commands.count - 1,
): void {
  const sync = writer.syncs.append({ kind: SyncKind.wait, after, span });
  for (const command of distinct(targets)) {
    if (command !== NO_ROW) writer.syncTargets.append({ sync, command });
  }
}
