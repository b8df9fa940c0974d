const RUN_ROWS = 1024;

/** Rows from `first` on, whose gaps repeat `gaps` for as long as the run lasts. */
interface Run {
  first: number;
  gaps: Uint8Array | Uint32Array;
  length: number;
}

/**
 * The rising rows of the commands that read a resource. Weights are read for ever and never written, so the
 * list keeps a loop's pattern once, however long it repeats. Reads with no pattern take about a byte each.
 */
export class ReaderList {
  private readonly recent: number[] = [];
  private recentCount = 0;
  private runs: Run[] | null = null;
  /** The row that would continue the last run, or -1 when that run is over. */
  private expected = -1;
  private last = -1;

  add(row: number): void {
    if (row === this.last) return;
    this.last = row;
    if (row === this.expected) {
      this.extend(this.runs!.at(-1)!, 1);
      return;
    }
    this.expected = -1;
    this.recent[this.recentCount++] = row;
    if (this.recentCount === RUN_ROWS) this.packRecent();
  }

  /** Hands each row to `visitor` and empties the list. */
  drain(visitor: { visitReader(row: number): void }): void {
    if (this.runs !== null) {
      for (const { first, gaps, length } of this.runs) {
        for (let index = 0, row = first; index < length; row += gaps[index++ % gaps.length]) {
          visitor.visitReader(row);
        }
      }
      this.runs = null;
    }
    for (let index = 0; index < this.recentCount; index++) visitor.visitReader(this.recent[index]);
    this.recentCount = 0;
    this.expected = this.last = -1;
  }

  private packRecent(): void {
    const { recent } = this;
    const allGaps = recent.slice(1).map((row, index) => row - recent[index]);
    const gaps = allGaps.slice(0, shortestPeriod(allGaps));
    const packed = Math.max(...gaps) < 256 ? Uint8Array.from(gaps) : Uint32Array.from(gaps);
    const run = { first: recent[0], gaps: packed, length: 0 };
    (this.runs ??= []).push(run);
    this.recentCount = 0;
    this.extend(run, RUN_ROWS);
  }

  private extend(run: Run, rows: number): void {
    run.length += rows;
    this.expected = this.last + run.gaps[(run.length - 1) % run.gaps.length];
  }
}

/** By the prefix function: the length, less the longest prefix that is also a suffix. */
function shortestPeriod(values: number[]): number {
  const border = new Uint16Array(values.length);
  for (let index = 1, matched = 0; index < values.length; index++) {
    while (matched > 0 && values[index] !== values[matched]) matched = border[matched - 1];
    if (values[index] === values[matched]) matched++;
    border[index] = matched;
  }
  return values.length - border[values.length - 1];
}
