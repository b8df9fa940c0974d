import { EdgeReason, NO_ROW } from '../../model/kinds.ts';
import type { TraceWriter } from '../../recording/trace-writer.ts';
import { addEdges } from '../dependencies.ts';
import type { Tensors } from './parse-record.ts';

/** Times are printed to six digits, from a clock that steps by a quarter of a microsecond. */
const SLACK_US = 1;

/**
 * A graph partition is logged after the primitives that it ran, and its time includes theirs. The primitives
 * are the work; the partition's tensors give the edges between them.
 */
export class Partitions {
  /** The first command that no partition has been logged after. */
  firstUnclaimed = 0;
  private readonly writer: TraceWriter;
  private readonly writersByTensor = new Map<string, number>();

  constructor(writer: TraceWriter) {
    this.writer = writer;
  }

  /** The first of the latest commands that fit in this partition's time, or NO_ROW if none does. */
  firstCommandIn(startUs: number, durationUs: number): number {
    const { columns, firstRow, count } = this.writer.commands;
    let first = count;
    for (let leftUs = durationUs; first > Math.max(firstRow, this.firstUnclaimed); first--) {
      const slot = first - 1 - firstRow;
      leftUs -= columns.durationUs[slot];
      if (leftUs < -SLACK_US || columns.startUs[slot] < startUs - SLACK_US) break;
    }
    return first === count ? NO_ROW : first;
  }

  /** The partition is the commands from `first` to the newest. */
  link({ inputs, outputs }: Tensors, first: number): void {
    const sources = inputs.map((tensor) => this.writersByTensor.get(tensor) ?? NO_ROW);
    addEdges(this.writer, sources, EdgeReason.readAfterWrite, first);
    this.firstUnclaimed = this.writer.commands.count;
    for (const tensor of outputs) this.writersByTensor.set(tensor, this.firstUnclaimed - 1);
  }
}
