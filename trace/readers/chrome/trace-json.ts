import { Byte } from '../bytes.ts';
import type { LogReader } from '../log-format.ts';
import type { LogOutput } from '../log-output.ts';
import { BraceCounter } from '../text-offset.ts';
import type { TextWindow } from '../text-window.ts';
import { EventList } from './event-list.ts';
import { byteDecoder, countLines, parseObject } from './json-bytes.ts';
import { LinePrefix } from './line-prefix.ts';
import type { TraceEvents } from './trace-events.ts';

/** The start of the event array or, in a bare array, a member of the first event. */
export const EVENTS_SIGN = /("traceEvents"\s{0,200}:\s{0,200}\[)|"ph"\s{0,200}:\s{0,200}"."/;

/** The members before and after the events are read if they are no longer than this. */
const MOST_MEMBERS_BYTES = 1 << 20;
const FIRST_SEARCH_BYTES = 1 << 12;

/** Reads the JSON around the events: a bare array or an object, with any other text before and after it. */
export class TraceJsonReader implements LogReader {
  private readonly output: LogOutput;
  private readonly events: TraceEvents;
  /** Set while the array is open. */
  private list: EventList | null = null;
  /** Set while the object around the array is open. */
  private object: BraceCounter | null = null;
  private trailer = '';
  /** Set once the events are found. */
  private prefix: LinePrefix | null = null;
  /** The `textOffset` after which lines may still have their prefix. */
  private blankedUntil = 0;

  constructor(output: LogOutput, events: TraceEvents) {
    this.output = output;
    this.events = events;
  }

  read(window: TextWindow): void {
    if (this.prefix === null && !this.findEvents(window)) return;
    const { bytes, offset, start, end } = window;
    const readableEnd = this.prefix!.blankLines(bytes, Math.max(start, this.blankedUntil - offset), end);
    this.blankedUntil = offset + readableEnd;
    window.upTo(readableEnd, () => this.readParts(window));
  }

  finish(window: TextWindow): void {
    const ending = this.list?.finish() ?? (this.object === null ? 'closed' : 'open');
    // The format allows a bare array to be left open.
    if (ending === 'inEvent') this.output.cut(window.line, 'The trace is cut short in this event.');
    else if (ending === 'open' && this.object !== null)
      this.output.cut(window.line, 'The trace is cut short: its JSON is not closed.');
    this.events.finish();
  }

  private readParts(window: TextWindow): void {
    for (let isPartOver = true; isPartOver;) {
      if (this.list !== null) {
        isPartOver = this.list.read();
        if (isPartOver) this.list = null;
      } else {
        isPartOver = this.object === null ? this.findEvents(window) : this.readTrailer(window, this.object);
      }
    }
  }

  private findEvents(window: TextWindow): boolean {
    const { bytes, start, end } = window;
    let sign = null;
    for (let length = FIRST_SEARCH_BYTES, searched = start; sign === null && searched < end; length *= 4) {
      searched = Math.min(end, start + length);
      sign = EVENTS_SIGN.exec(byteDecoder.decode(bytes.subarray(start, searched)));
    }
    if (sign === null) {
      skipTo(window, Math.max(start, end - MOST_MEMBERS_BYTES));
      return false;
    }
    this.prefix ??= this.learnPrefix(window, start + sign.index);
    if (sign[1] !== undefined) {
      const header = window.text(start, start + sign.index);
      this.readMembers(`${header.slice(header.search(/\{\s*"/))}"":null}`);
      skipTo(window, start + sign.index + sign[0].length);
      this.object = new BraceCounter(1);
    }
    this.list = new EventList(window, this.output, this.events, this.object !== null);
    return true;
  }

  private learnPrefix({ bytes, offset, start }: TextWindow, signAt: number): LinePrefix {
    const prefix = new LinePrefix(bytes, Math.max(start, bytes.lastIndexOf(Byte.lineFeed, signAt) + 1));
    prefix.blankEarlierLines(bytes, start, signAt + 1);
    this.blankedUntil = offset + signAt;
    return prefix;
  }

  private readTrailer(window: TextWindow, object: BraceCounter): boolean {
    const close = object.findClose(window.bytes, window.start, window.end);
    const end = close < 0 ? window.end : close + 1;
    if (this.trailer.length < MOST_MEMBERS_BYTES) this.trailer += window.text(window.start, end);
    skipTo(window, end);
    if (close < 0) return false;
    this.readMembers(`{"":null${this.trailer}`);
    this.object = null;
    this.trailer = '';
    return true;
  }

  private readMembers(json: string): void {
    // Such as baseTimeNanoseconds, which a double would round.
    this.events.addMembers(parseObject(json.replace(/(": ?)(\d{16,})(?![\d.eE])/g, '$1"$2"')));
  }
}

function skipTo(window: TextWindow, position: number): void {
  window.line += countLines(window.bytes, window.start, position);
  window.start = position;
}
