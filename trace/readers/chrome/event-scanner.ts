import { Byte } from '../bytes.ts';
import type { TextWindow } from '../text-window.ts';
import { Field } from './fields.ts';
import { Gap, LONGEST_KEPT_GAP, Next, parseGap } from './gaps.ts';
import { endOfElements, endOfString, isWordByte } from './json-bytes.ts';

const MOST_GAPS = 20_000;
const MOST_SUCCESSORS = 16;

/** Checks the syntax of one event after another, and notes where its fields are. It makes no objects. */
export class EventScanner {
  /** A bit for each `Field` that the event has. */
  present = 0;
  /** By `Field`, without quotes. */
  readonly starts = new Int32Array(32);
  readonly ends = new Int32Array(32);
  start = 0;
  /** Just past the event, or at the byte that ended a failed scan. */
  end = 0;
  lineFeeds = 0;
  readonly window: TextWindow;
  private readonly gaps = new Map<string, Gap>();
  private readonly beforeEvent: Gap;

  constructor(window: TextWindow) {
    this.window = window;
    this.beforeEvent = new Gap(window, 0, { end: 0, stack: '', field: Field.unread, next: Next.word });
  }

  /** False if the object at `start` is damaged, or runs past the window. */
  scan(start: number): boolean {
    const { window, starts, ends } = this;
    const { bytes, view, end } = window;
    const isWord = isWordByte;
    const { word: wordNext, elements, endOfEvent } = Next;
    const { quote } = Byte;
    let gap: Gap | null = this.beforeEvent;
    let at = start;
    let present = 0;
    let lineFeeds = 0;
    this.start = start;
    for (;;) {
      const latest: Gap | null = gap.latestSuccessor;
      gap = latest !== null && latest.standsAt(bytes, view, at, end) ? latest : this.findSuccessor(gap, at);
      if (gap === null) break;
      at += gap.length;
      lineFeeds += gap.lineFeeds;
      const { field, next } = gap;
      if (next === endOfEvent) {
        this.end = at;
        break;
      }

      starts[field] = at;
      present |= 1 << field;
      if (next === wordNext) {
        do at++;
        while (isWord[bytes[at]] === 1);
        ends[field] = at;
      } else if (next === elements) {
        at = endOfElements(bytes, view, at);
      } else {
        ends[field] = at = endOfString(bytes, view, at);
        if (bytes[at] !== quote) {
          this.end = at;
          gap = null;
          break;
        }
        at++;
      }
    }
    this.present = present;
    this.lineFeeds = lineFeeds;
    return gap !== null;
  }

  /** Apart from `scan`, so that the loop stays small and is compiled early. */
  private findSuccessor(previous: Gap, at: number): Gap | null {
    const { bytes, view, end } = this.window;
    const { successors, latestSuccessor } = previous;
    for (let index = 0; index < successors.length; index++) {
      const candidate = successors[index];
      if (candidate === latestSuccessor || !candidate.standsAt(bytes, view, at, end)) continue;
      if (index > 0) {
        successors[index] = successors[index - 1];
        successors[index - 1] = candidate;
      }
      return (previous.latestSuccessor = candidate);
    }
    return this.learn(previous, at);
  }

  private learn(previous: Gap, start: number): Gap | null {
    const { window, gaps } = this;
    const parsed = parseGap(window, start, previous);
    if (typeof parsed === 'number') {
      this.end = parsed;
      return null;
    }
    if (parsed.end - start > LONGEST_KEPT_GAP) return new Gap(window, start, parsed);
    if (gaps.size === MOST_GAPS) {
      gaps.clear();
      this.beforeEvent.successors.length = 0;
      this.beforeEvent.latestSuccessor = null;
    }
    // The length tells apart invalid bytes that decode alike.
    const key = `${previous.stack} ${parsed.end - start} ${window.text(start, parsed.end)}`;
    const gap = gaps.get(key) ?? new Gap(window, start, parsed);
    gaps.set(key, gap);
    previous.successors[Math.min(previous.successors.length, MOST_SUCCESSORS - 1)] = gap;
    return gap;
  }
}
