import { Byte } from './bytes.ts';

/** The n-th of several joined logs counts its `textOffset` from n times this. */
export const JOINED_LOG_STRIDE = 2 ** 40;

/** The length of the JSON object or the line that `bytes` start with. Null if it does not end in them. */
export function recordLength(bytes: Uint8Array): number | null {
  const end =
    bytes[0] === Byte.openBrace
      ? new BraceCounter(0).findClose(bytes, 0, bytes.length)
      : bytes.indexOf(Byte.lineFeed);
  return end < 0 ? null : end + 1;
}

/** Finds where a JSON object ends, in text that may come in pieces. */
export class BraceCounter {
  private depth: number;
  private inString = false;
  private isEscaped = false;

  constructor(depth: number) {
    this.depth = depth;
  }

  /** The index of the closing brace, or -1. */
  findClose(bytes: Uint8Array, start: number, end: number): number {
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (this.isEscaped) this.isEscaped = false;
      else if (byte === Byte.quote) this.inString = !this.inString;
      else if (this.inString) this.isEscaped = byte === Byte.backslash;
      else if (byte === Byte.openBrace) this.depth++;
      else if (byte === Byte.closeBrace && --this.depth === 0) return at;
    }
    return -1;
  }
}
