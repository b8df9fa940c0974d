import { Byte } from '../bytes.ts';
import type { LogOutput } from '../log-output.ts';
import { JOINED_LOG_STRIDE } from '../text-offset.ts';
import type { TextWindow } from '../text-window.ts';
import { Field } from './fields.ts';
import { byteDecoder, countLines } from './json-bytes.ts';
import type { ScannedEvent } from './scanned-event.ts';
import type { TraceEvents } from './trace-events.ts';

/** Failed scans may add up to this many times the text so far, which keeps time linear. */
const RESCANS = 16;
const EVENT_FIELDS = (1 << Field.phase) | (1 << Field.pid) | (1 << Field.ts);
const STRAY_LINE = 'This line is not part of any event, so it was skipped.';
/** A line without a quote, and its end if that has arrived. */
const OUTPUT_LINE = /^[^"\n]*(\n|$)/;
const LONGEST_OUTPUT_BYTES = 1024;

/** Walks the event array. After damage it looks for the next object that is a whole event. */
export class EventList {
  private readonly window: TextWindow;
  private readonly output: LogOutput;
  private readonly events: TraceEvents;
  private readonly event: ScannedEvent;
  private readonly isInObject: boolean;
  /** Inside a damaged event, or before the first, where brackets and braces mean nothing. */
  private isLost: boolean;
  /** The stretch being skipped has been reported. */
  private isReported = false;
  /** The last line with text outside any event, such as a log prefix. */
  private strayLine = 0;
  /** The first such line since the last event. */
  private firstStrayLine = 0;
  /** The last stray brackets and braces, which may be the file's own end. */
  private strayEnding = '';
  private hasEvents = false;
  private eventsAreLines = false;
  private failedBytes = 0;

  constructor(window: TextWindow, output: LogOutput, events: TraceEvents, isInObject: boolean) {
    this.window = window;
    this.output = output;
    this.events = events;
    this.event = events.scannerOf(window);
    this.isInObject = isInObject;
    this.isLost = !isInObject;
  }

  /** True once the array is closed. */
  read(): boolean {
    const { window, event } = this;
    const { bytes, end } = window;
    let at = window.start;
    while (at < end) {
      const byte = bytes[at];
      if (byte === Byte.openBrace) {
        const next = event.scan(at) ? this.takeEvent() : this.afterFailedScan();
        if (next === null) break;
        at = next;
      } else if (byte <= Byte.space || byte === Byte.comma) {
        if (byte === Byte.lineFeed) window.line++;
        at++;
      } else if (byte === Byte.closeBracket && !this.isLost && this.strayLine !== window.line) {
        this.reportStrayLines();
        window.start = at + 1;
        return true;
      } else {
        this.skipStray(byte);
        at++;
      }
    }
    window.start = at;
    return false;
  }

  /** How the text ended, given that `read` never met the array's end. */
  finish(): 'closed' | 'open' | 'inEvent' {
    if (this.window.bytes[this.window.start] === Byte.openBrace && this.window.unreadBytes > 0)
      return 'inEvent';
    if (this.strayEnding.endsWith(this.isInObject ? ']}' : ']')) return 'closed';
    this.reportStrayLines();
    return 'open';
  }

  private takeEvent(): number {
    const { window, event } = this;
    if (event.has(Field.phase)) {
      if (this.firstStrayLine !== 0 || this.isLost) this.recover();
      const fault = this.events.add();
      if (fault !== null) this.output.problem(window.line, `This event ${fault}, so it was skipped.`);
      this.hasEvents = true;
      this.eventsAreLines = event.lineFeeds === 0;
    } else if (!this.isLost && event.present !== 0) {
      this.output.problem(window.line, 'This object has no phase ("ph"), so it was skipped.');
    }
    window.line += event.lineFeeds;
    return event.end;
  }

  private recover(): void {
    this.reportStrayLines();
    this.isLost = this.isReported = false;
    this.strayLine = this.firstStrayLine = 0;
    this.strayEnding = '';
  }

  private skipStray(byte: number): void {
    this.strayLine = this.window.line;
    this.firstStrayLine ||= this.strayLine;
    if (byte === Byte.closeBracket) this.strayEnding = ']';
    else if (byte === Byte.closeBrace && this.strayEnding === ']') this.strayEnding = ']}';
    else if (byte === Byte.quote && !this.isLost) this.reportDamage(this.strayLine);
  }

  /** Text before an event on its own line is a log prefix, and text before a bare array is a program's output. */
  private reportStrayLines(): void {
    const { firstStrayLine: line } = this;
    if (line === 0 || line === this.window.line || this.isReported || !(this.hasEvents || this.isInObject))
      return;
    this.output.problem(line, STRAY_LINE);
  }

  private reportDamage(line: number): void {
    this.output.problem(line, 'The JSON is damaged here, so one event was skipped.');
    this.isLost = this.isReported = true;
  }

  /**
   * For an event that failed to scan, returns where to go on, or null to wait for more text. A line of words
   * without any quote is a program's output, so the event is tried again without it.
   */
  private afterFailedScan(): number | null {
    const { window, event } = this;
    const { start, end } = event;
    if (end >= window.end) return null;
    const lineStart = start + window.bytes.subarray(start, end).lastIndexOf(Byte.lineFeed) + 1;
    const ahead = window.bytes.subarray(lineStart, Math.min(window.end, lineStart + LONGEST_OUTPUT_BYTES));
    const output =
      lineStart > start && (!this.isLost || event.present !== 0)
        ? OUTPUT_LINE.exec(byteDecoder.decode(ahead))
        : null;
    if (output?.[1] === '' && ahead.length < LONGEST_OUTPUT_BYTES) return null;

    this.failedBytes += end - start;
    const mayRescan = this.failedBytes < RESCANS * ((window.offset % JOINED_LOG_STRIDE) + end);
    if (mayRescan && output?.[1] && /[a-z]/i.test(output[0])) {
      this.output.problem(window.line + countLines(window.bytes, start, lineStart), STRAY_LINE);
      ahead.fill(Byte.space, 0, output[0].length - 1);
      return start;
    }
    if (!this.isLost || (event.present & EVENT_FIELDS) !== 0) this.reportDamage(this.lineToBlame());
    // An event that was cut takes in the start of the next, so its text is searched again.
    if (mayRescan) return start + 1;
    window.line += countLines(window.bytes, start, end);
    return end;
  }

  private lineToBlame(): number {
    const { bytes, line } = this.window;
    if (this.eventsAreLines) return line;
    let { end } = this.event;
    // Good JSON at the start of a line is unexpected only because the line before it was cut.
    if ('{}"'.includes(String.fromCharCode(bytes[end]))) while (bytes[end - 1] <= Byte.space) end--;
    return line + countLines(bytes, this.event.start, end);
  }
}
