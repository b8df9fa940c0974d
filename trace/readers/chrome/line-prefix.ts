import { Byte } from '../bytes.ts';
import { byteDecoder, parseObject } from './json-bytes.ts';

/** In a shape, a run of letters and digits. Any other number stands for that byte. */
const WORD = -1;
const LONGEST_BYTES = 1000;
const FIRST_MEMBER = /[[{\s]*"[^"]*"\s*:/;

const isLetterOrDigit = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 0x7f || /\w/.test(String.fromCharCode(byte))),
);
const isSpace = (byte: number): boolean => byte <= Byte.space && byte !== Byte.lineFeed;

/**
 * What a logger has put before each line of some JSON, such as a time or a rank. It is known by its shape, since
 * its words and numbers change. Spaces are written over it, which leaves plain JSON with every offset as it was.
 */
export class LinePrefix {
  private readonly shape: number[] = [];
  /** Until a further line has it, it may be the label of one line, or a byte order mark. */
  private isConfirmed = false;

  /** Takes what stands before the first member in the line at `lineStart`, if anything does. */
  constructor(bytes: Uint8Array, lineStart: number) {
    const [line] = byteDecoder.decode(bytes.subarray(lineStart, lineStart + LONGEST_BYTES)).split('\n', 1);
    const prefix = bytes.subarray(lineStart, lineStart + Math.max(0, line.search(FIRST_MEMBER)));
    for (const [at, byte] of prefix.entries()) {
      if (isLetterOrDigit[byte] === 1) {
        if (isLetterOrDigit[prefix[at - 1]] !== 1) this.shape.push(WORD);
      } else if (!isSpace(byte)) {
        this.shape.push(byte);
      }
    }
  }

  /** Blanks whole lines that prove nothing about the prefix: the one that it was taken from, and those before. */
  blankEarlierLines(bytes: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at = bytes.indexOf(Byte.lineFeed, at) + 1 || end)
      this.blank(bytes, at, end);
  }

  /** Blanks the lines that begin after `start`. Returns `end`, or the line feed before an unfinished prefix. */
  blankLines(bytes: Uint8Array, start: number, end: number): number {
    const text = bytes.subarray(0, end);
    for (let at = start; this.shape.length > 0 && (at = text.indexOf(Byte.lineFeed, at) + 1) > 0;) {
      const lineFeed = at - 1;
      // Some loggers leave empty lines as they are.
      while (at < end && isSpace(bytes[at])) at++;
      if (bytes[at] === Byte.lineFeed) continue;
      const hasPrefix = this.blank(bytes, lineFeed + 1, end);
      if (hasPrefix === null) return lineFeed;
      this.isConfirmed ||= hasPrefix;
      if (!this.isConfirmed) this.shape.length = 0;
    }
    return end;
  }

  /** Whether the line had the prefix. Null if it is too short to tell. */
  private blank(bytes: Uint8Array, lineStart: number, end: number): boolean | null {
    let at = lineStart;
    for (const part of this.shape) {
      while (at < end && isSpace(bytes[at])) at++;
      const first = at;
      if (part === WORD) while (at < end && isLetterOrDigit[bytes[at]] === 1) at++;
      else if (bytes[at] === part) at++;
      if (at >= end) return at - lineStart > LONGEST_BYTES ? false : null;
      if (at === first) return false;
    }
    bytes.fill(Byte.space, lineStart, at);
    return true;
  }
}

/** The text of an event, without the prefixes of its later lines if they keep it from being JSON. */
export function withoutLinePrefixes(event: string): string {
  if (isObject(event)) return event;
  const bytes = new TextEncoder().encode(event);
  new LinePrefix(bytes, bytes.indexOf(Byte.lineFeed) + 1).blankLines(bytes, 0, bytes.length);
  const blanked = new TextDecoder().decode(bytes);
  return isObject(blanked) ? blanked : event;
}

function isObject(json: string): boolean {
  return Object.keys(parseObject(json)).length > 0;
}
