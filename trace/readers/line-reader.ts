import type { ByteMemo } from './byte-memo.ts';
import { Byte } from './bytes.ts';
import { Decimal } from './decimal.ts';
import type { LogReader } from './log-format.ts';
import type { LogOutput } from './log-output.ts';
import { TextWindow } from './text-window.ts';

/** Text is decoded in pieces that stay in the processor's cache and in the young heap. */
const PIECE_BYTES = 1 << 16;

/** A copy that does not keep alive the piece of log that `text` was sliced from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/**
 * The base of formats with one record a line. Lines that hold no record are a program's own output.
 * A reader finds a line's fields in its text, and takes their values from its bytes, which is much faster.
 */
export abstract class LineReader implements LogReader {
  protected readonly output: LogOutput;
  /** Holds the parts of the last `numberIn`. */
  protected readonly decimal = new Decimal();
  /** Of the line being read. */
  protected line = 0;
  protected textOffset = 0;
  /** The line being read is the last, and has no line end. */
  protected isUnended = false;
  private window = new TextWindow(0);
  private lineStart = 0;
  /** The line's text, if it has characters of several bytes. */
  private wideText: string | null = null;
  /** Holds one field of such a line. */
  private readonly spare = new TextWindow(0);

  constructor(output: LogOutput) {
    this.output = output;
  }

  /** `text` is not empty, and has no space at its end. */
  protected abstract readLine(text: string): void;
  /** Called after the last line. */
  protected abstract conclude(): void;

  read(window: TextWindow): void {
    const { bytes, end } = window;
    const endOfLines = (): number => bytes.subarray(0, end).lastIndexOf(Byte.lineFeed) + 1;
    // Without any line feed, carriage returns end the lines. The last may yet be followed by one.
    if (endOfLines() <= window.start) {
      for (let at = window.start; at < end - 1; at++)
        if (bytes[at] === Byte.carriageReturn) bytes[at] = Byte.lineFeed;
    }
    const linesEnd = endOfLines();
    while (window.start < linesEnd) {
      this.readLines(
        window,
        bytes.indexOf(Byte.lineFeed, Math.min(window.start + PIECE_BYTES, linesEnd - 1)) + 1,
      );
    }
  }

  finish(window: TextWindow): void {
    this.isUnended = window.bytes[window.end - 1] !== Byte.carriageReturn;
    this.readLines(window, window.end);
    this.isUnended = false;
    this.conclude();
  }

  /** What the line's characters from `start` to `end` mean. */
  protected lookUp<T>(memo: ByteMemo<T>, start: number, end: number): T {
    if (this.wideText === null) return memo.get(this.window, this.lineStart + start, this.lineStart + end);
    const field = this.encoded(this.wideText.slice(start, end));
    return memo.get(field, 0, field.end);
  }

  /** NaN unless the line's characters from `start` to `end` are a number. */
  protected numberIn(start: number, end: number): number {
    if (this.wideText === null)
      return this.decimal.read(this.window.bytes, this.lineStart + start, this.lineStart + end);
    const field = this.encoded(this.wideText.slice(start, end));
    return this.decimal.read(field.bytes, 0, field.end);
  }

  /** Skips the line being read. `fault` completes "This line ...". */
  protected damaged(fault: string): void {
    if (this.isUnended) this.output.cut(this.line, 'The log is cut short in this line.');
    else this.output.problem(this.line, `This line ${fault}, so it was skipped.`);
  }

  /** For a line without a record: the log may have been cut inside the words that begin one. */
  protected checkNotCutIn(text: string, beginnings: readonly string[]): void {
    if (this.isUnended && beginnings.some((words) => words.startsWith(text.trim()))) this.damaged('');
  }

  private encoded(text: string): TextWindow {
    this.spare.start = this.spare.end;
    this.spare.append(encoder.encode(text));
    return this.spare;
  }

  private readLines(window: TextWindow, end: number): void {
    const { bytes } = (this.window = window);
    const text = window.text(window.start, end);
    const isNarrow = text.length === end - window.start;
    for (let at = 0, byteAt = window.start; at < text.length;) {
      const next = text.indexOf('\n', at) + 1 || text.length;
      const nextByte = isNarrow ? byteAt + next - at : bytes.indexOf(Byte.lineFeed, byteAt) + 1 || end;
      let last = nextByte;
      while (last > byteAt && bytes[last - 1] <= Byte.space) last--;
      this.line = window.line++;
      if (last > byteAt) {
        const line = text.slice(at, next - (nextByte - last));
        this.lineStart = byteAt;
        this.textOffset = window.offset + byteAt;
        // Text pasted from a web page has no-break spaces.
        this.wideText = line.length === last - byteAt ? null : line.replaceAll('\u00a0', ' ');
        this.readLine(this.wideText ?? line);
      }
      at = next;
      byteAt = nextByte;
    }
    window.start = end;
  }
}

const encoder = new TextEncoder();

/** `lastIndexOf` for a character near the end, without its call into the runtime. */
export function lastIndexOfChar(text: string, code: number): number {
  let at = text.length - 1;
  while (at >= 0 && text.charCodeAt(at) !== code) at--;
  return at;
}
