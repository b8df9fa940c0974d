import { formatCount } from '../format/units.ts';
import { limits } from '../model/limits.ts';
import type { NoteOf, TraceInfo } from '../model/notes.ts';
import { UserError } from '../model/user-error.ts';
import { TraceWriter } from '../recording/trace-writer.ts';

/** Clocks that start below this keep their own zero: a double holds their nanoseconds anyway. */
const SMALL_CLOCK_US = 2 ** 32;
const PROPERTY_CHARS = 4000;
const ONLY_PRODUCER = 1;

export function checkEventCount(count: number): void {
  if (count > limits.events) {
    throw new UserError(
      `This log has more than ${formatCount(limits.events)} events of one kind, the limit.`,
    );
  }
}

/** What every reader writes to: the batches, the notes and the clock of one imported trace. */
export class LogOutput {
  readonly writer: TraceWriter;
  private originUs = NaN;
  private problemCount = 0;
  private propertyCount = 0;
  private isEndExplained = false;

  constructor(onBatch: (batch: Uint8Array) => void) {
    this.writer = new TraceWriter(onBatch, ONLY_PRODUCER);
  }

  /** A time on the log's own clock, counted from the origin. Two parts, because one double would round it. */
  timeUs(wholeUs: number, fractionUs: number): number {
    if (Number.isNaN(this.originUs) && Number.isSafeInteger(wholeUs)) {
      this.originUs = Math.abs(wholeUs) < SMALL_CLOCK_US ? 0 : wholeUs;
      this.info({ originUs: String(this.originUs) });
    }
    return wholeUs - this.originUs + fractionUs;
  }

  info(info: Partial<TraceInfo>): void {
    this.writer.note({ type: 'info', info });
  }

  property(section: string, key: string, value: string): void {
    if (++this.propertyCount > limits.listedProblems) return;
    this.writer.note({ type: 'property', section, key, value: value.slice(0, PROPERTY_CHARS) });
  }

  lack(topic: NoteOf<'lack'>['topic'], message: string): void {
    this.writer.note({ type: 'lack', topic, message });
  }

  problem(line: number | null, message: string): void {
    if (++this.problemCount <= limits.listedProblems) this.writer.note({ type: 'problem', line, message });
  }

  /** Only the first cause is told: a source that ends early also leaves half a record. */
  cut(line: number | null, message: string): void {
    if (!this.isEndExplained) this.writer.note({ type: 'cut', line, message });
    this.isEndExplained = true;
  }

  /** The user stopped following the log, so whatever is unfinished is no damage. */
  endsByChoice(): void {
    this.isEndExplained = true;
  }

  flush(): void {
    checkEventCount(this.writer.longestTableRows);
    this.writer.flush();
  }

  flushIfFull(): void {
    if (this.writer.isFull) this.flush();
  }

  end(): void {
    const count = this.problemCount - limits.listedProblems;
    if (count > 0) {
      this.writer.note({
        type: 'problem',
        line: null,
        message: `${count} more problems are not listed.`,
        count,
      });
    }
    this.writer.note({ type: 'end' });
    this.flush();
  }
}
