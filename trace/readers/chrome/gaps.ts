import { formatCount } from '../../format/units.ts';
import { limits } from '../../model/limits.ts';
import { UserError } from '../../model/user-error.ts';
import { Byte } from '../bytes.ts';
import type { TextWindow } from '../text-window.ts';
import { Field, fieldsByPath } from './fields.ts';
import { countLines, endOfString, isWordByte } from './json-bytes.ts';

export const LONGEST_KEPT_GAP = 256;

/** What follows a gap. `elements` are those of an argument that is an array and is not read. */
export const Next = { string: 0, word: 1, endOfEvent: 2, elements: 3 } as const;

/**
 * The bytes between two scalar values of an event: punctuation, white space and a key, such as `, "ts": `.
 * A writer uses few distinct ones, in much the same order. So each is parsed once, and after that the
 * scanner only compares the text with the gaps that followed the previous one before.
 */
export class Gap {
  /** Those seen after this one, the likeliest first. */
  readonly successors: Gap[] = [];
  latestSuccessor: Gap | null = null;
  // A field that starts as a number, not as undefined, is read without a check of its type.
  readonly length: number = 0;
  readonly lineFeeds: number = 0;
  /** The containers that are open after it, one character each. */
  readonly stack: string;
  /** What the value after it is. */
  readonly field: number = 0;
  readonly next: number = 0;
  private readonly precedesWord: boolean;
  /** Its first eight bytes, as two masked words. */
  private readonly low: number = 0;
  private readonly lowMask: number = 0;
  private readonly high: number = 0;
  private readonly highMask: number = 0;
  /** The bytes after those, eight at a time counting back from its end. */
  private readonly rest: number[] = [];

  constructor({ bytes, view }: TextWindow, start: number, { end, stack, field, next }: ParsedGap) {
    const length = end - start;
    const maskOf = (count: number): number => (count >= 4 ? -1 : count <= 0 ? 0 : (1 << (count * 8)) - 1);
    this.length = length;
    this.lineFeeds = countLines(bytes, start, end);
    this.stack = stack;
    this.field = field;
    this.next = next;
    this.precedesWord = next === Next.word;
    this.lowMask = maskOf(length);
    this.low = view.getInt32(start, true) & this.lowMask;
    this.highMask = maskOf(length - 4);
    this.high = view.getInt32(start + 4, true) & this.highMask;
    if (length > LONGEST_KEPT_GAP) return;
    for (let at = end; at > start + 8; at -= 8) this.rest.push(view.getFloat64(at - 8, true));
  }

  /** Whether the text at `at` is this gap, with the right kind of value after it. */
  standsAt(bytes: Uint8Array, view: DataView, at: number, end: number): boolean {
    if ((view.getInt32(at, true) & this.lowMask) !== this.low) return false;
    if ((view.getInt32(at + 4, true) & this.highMask) !== this.high) return false;
    const after = at + this.length;
    if (after > end) return false;
    if (this.length > 8) {
      const { rest } = this;
      for (let word = 0; word < rest.length; word++) {
        if (view.getFloat64(after - 8 - word * 8, true) !== rest[word]) return false;
      }
    }
    return !this.precedesWord || isWordByte[bytes[after]] === 1;
  }
}

export interface ParsedGap {
  end: number;
  stack: string;
  field: number;
  next: number;
}

/** Characters of `Gap.stack`. An object is marked by what it is, where that matters. */
const ARRAY = '[';
const OBJECT = '{';
const LISTED_OBJECT = 'l';
const IN_ARGS = '{a';
const markedObjects = new Map([
  ['args', 'a'],
  ['id2', 'i'],
]);
const pathsByStack = new Map([
  ['{', ''],
  [IN_ARGS, 'args.'],
  ['{i', 'id2.'],
]);

/** Parses what follows `previous` and its value. On failure, returns where. */
export function parseGap(window: TextWindow, start: number, previous: Gap): ParsedGap | number {
  const { bytes } = window;
  let { stack } = previous;
  let expects: 'value' | 'key' | 'colon' | 'comma' =
    stack === '' || previous.next === Next.elements ? 'value' : 'comma';
  let path = '';
  let startsLine = false;
  for (let at = start; ; at++) {
    const byte = bytes[at];
    const inArray = stack.endsWith(ARRAY);
    if (byte <= Byte.space && byte !== 0) {
      startsLine ||= byte === Byte.lineFeed;
    } else if (byte === Byte.comma && expects === 'comma') {
      expects = inArray ? 'value' : 'key';
      path = '';
    } else if (byte === Byte.colon && expects === 'colon') {
      expects = 'value';
    } else if (
      byte === (inArray ? Byte.closeBracket : Byte.closeBrace) &&
      (inArray || expects === 'comma' || expects === 'key')
    ) {
      stack = stack.slice(0, -1);
      if (stack === '') return { end: at + 1, stack, field: Field.unread, next: Next.endOfEvent };
      expects = 'comma';
    } else if (byte === Byte.quote && expects === 'key') {
      const close = endOfString(bytes, window.view, at + 1);
      if (bytes[close] !== Byte.quote) return close;
      const prefix = stack.length <= 2 ? pathsByStack.get(stack) : undefined;
      const isListed = stack.endsWith(LISTED_OBJECT);
      const key = prefix !== undefined || isListed ? window.text(at + 1, close) : '';
      // A line that was cut inside an array would otherwise swallow every event after it.
      if (isListed && key === 'ph') return at;
      path = prefix === undefined ? '' : prefix + key;
      expects = 'colon';
      at = close;
    } else if (expects !== 'value') {
      return at;
    } else if (byte === Byte.openBrace || byte === Byte.openBracket) {
      if (stack.length === limits.jsonNesting) {
        throw new UserError(
          `The JSON at line ${window.line} is nested more than ${formatCount(limits.jsonNesting)} deep, the limit.`,
        );
      }
      if (byte === Byte.openBracket && stack === IN_ARGS && !fieldsByPath.has(path)) {
        return { end: at + 1, stack: stack + ARRAY, field: Field.unread, next: Next.elements };
      }
      if (byte === Byte.openBracket) stack += ARRAY;
      else stack += inArray && startsLine ? LISTED_OBJECT : (markedObjects.get(path) ?? OBJECT);
      if (byte === Byte.openBrace) expects = 'key';
    } else if (byte === Byte.quote || isWordByte[byte] === 1) {
      const field = fieldsByPath.get(path) ?? Field.unread;
      return byte === Byte.quote
        ? { end: at + 1, stack, field, next: Next.string }
        : { end: at, stack, field, next: Next.word };
    } else {
      return at;
    }
  }
}
