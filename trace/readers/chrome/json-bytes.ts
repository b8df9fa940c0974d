import { Byte } from '../bytes.ts';

/** Bytes of numbers and of bare words. Profilers write `nan` and `-inf` too, which strict JSON lacks. */
export const isWordByte = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w+.-]/.test(String.fromCharCode(byte))),
);

/** One character a byte, so that a match's index is its offset. */
export const byteDecoder = new TextDecoder('latin1');

/** Where the string whose text starts at `at` stops: at its closing quote, unless a line or the window ends first. */
export function endOfString(bytes: Uint8Array, view: DataView, at: number): number {
  for (;;) {
    // Four bytes at a time: the high bit is set in the first that is a quote, a backslash, or a line feed or less.
    // The numbers are spelt out because a bundler turns named constants into variables, which V8 cannot fold.
    const word = view.getInt32(at, true);
    const quotes = ((word ^ 0x22222222) - 0x01010101) | 0;
    const backslashes = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
    const found = (quotes | backslashes | (word - 0x0b0b0b0b)) & ~word & 0x80808080;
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

const MOST_SKIPPED_DEPTH = 8;

/**
 * The closing bracket of the array whose elements begin at `start`, if they are plain: numbers, strings and
 * arrays of them, on one line, as tensors' shapes are. Otherwise `start`, for the scanner to take them one by one.
 */
export function endOfElements(bytes: Uint8Array, view: DataView, start: number): number {
  const { quote, openBracket, closeBracket } = Byte;
  for (let at = start, depth = 1; depth < MOST_SKIPPED_DEPTH; at++) {
    const byte = bytes[at];
    // From the comma to 9, which takes in the minus and the point, and then the space.
    if ((byte >= 0x2c && byte <= 0x39) || byte === 0x20) continue;
    if (byte === closeBracket) {
      if (--depth === 0) return at;
    } else if (byte === openBracket) {
      depth++;
    } else if (byte !== quote || bytes[(at = endOfString(bytes, view, at + 1))] !== quote) {
      break;
    }
  }
  return start;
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
