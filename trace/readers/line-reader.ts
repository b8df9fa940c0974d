import { Byte } from './bytes.ts';
import type { LogReader } from './log-format.ts';
import type { LogOutput } from './log-output.ts';
import type { TextWindow } from './text-window.ts';

/** The base of formats with one record a line. Lines that hold no record are a program's own output. */
export abstract class LineReader implements LogReader {
  protected readonly output: LogOutput;
  /** Of the line being read. */
  protected line = 0;
  protected textOffset = 0;
  /** The line being read is the last, and has no line end. */
  protected isUnended = false;

  constructor(output: LogOutput) {
    this.output = output;
  }

  /** `text` is not empty, and has no space at its end. */
  protected abstract readLine(text: string): void;
  /** Called after the last line. */
  protected abstract conclude(): void;

  read(window: TextWindow): void {
    const end = window.bytes.subarray(0, window.end).lastIndexOf(Byte.lineFeed) + 1;
    if (end > window.start) this.readLines(window, end);
  }

  finish(window: TextWindow): void {
    this.isUnended = true;
    this.readLines(window, window.end);
    this.isUnended = false;
    this.conclude();
  }

  /** Skips the line being read. `fault` completes "This line ...". */
  protected damaged(fault: string): void {
    if (this.isUnended) this.output.cut(this.line, 'The log is cut short in this line.');
    else this.output.problem(this.line, `This line ${fault}, so it was skipped.`);
  }

  /** For a line without a record: the log may have been cut inside the words that begin one. */
  protected checkNotCutIn(text: string, beginnings: string[]): void {
    if (this.isUnended && beginnings.some((words) => words.startsWith(text.trim()))) this.damaged('');
  }

  private readLines(window: TextWindow, end: number): void {
    const text = window.text(window.start, end);
    const isOneBytePerChar = text.length === end - window.start;
    let byteAt = window.start;
    for (let at = 0; at < text.length;) {
      const lineFeed = text.indexOf('\n', at);
      const next = lineFeed < 0 ? text.length : lineFeed + 1;
      let last = next;
      while (last > at && text.charCodeAt(last - 1) <= Byte.space) last--;
      this.line = window.line++;
      this.textOffset = window.offset + byteAt;
      if (last > at) this.readLine(text.slice(at, last));
      byteAt = isOneBytePerChar ? byteAt + next - at : window.bytes.indexOf(Byte.lineFeed, byteAt) + 1;
      at = next;
    }
    window.start = end;
  }
}
