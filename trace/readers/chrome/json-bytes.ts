import { Byte } from '../bytes.ts';
import type { TextWindow } from '../text-window.ts';

/** Bytes of numbers and of bare words. Profilers write `nan` and `-inf` too, which strict JSON lacks. */
export const isWordByte = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w+.-]/.test(String.fromCharCode(byte))),
);

const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/** Where the string whose text starts at `at` stops: at its closing quote, unless a line or the window ends first. */
export function endOfString({ bytes, view }: TextWindow, at: number): number {
  for (;;) {
    // Four bytes at a time: the high bit is set in the first that is a quote, a backslash or a line feed or less.
    const word = view.getInt32(at, true);
    const quotes = word ^ (Byte.quote * ONES);
    const backslashes = word ^ (Byte.backslash * ONES);
    const found =
      ((quotes - ONES) | 0 | ((backslashes - ONES) | 0) | ((word - 0x0b * ONES) | 0)) & ~word & HIGH_BITS;
    if (found === 0) {
      at += 4;
      continue;
    }
    at += (31 - Math.clz32(found & -found)) >> 3;
    const byte = bytes[at];
    if (byte === Byte.quote || byte === Byte.lineFeed || byte === 0) return at;
    at += byte === Byte.backslash && bytes[at + 1] >= Byte.space ? 2 : 1;
  }
}

/** The text of a string without its quotes. Bad escapes, as in Windows paths, stay as they are. */
export function unescaped(raw: string): string {
  if (!raw.includes('\\')) return raw;
  try {
    return JSON.parse(`"${raw}"`) as string;
  } catch {
    return raw;
  }
}

export function countLines(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === Byte.lineFeed) count++;
  return count;
}

/** Empty if the text is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return {};
  }
}
