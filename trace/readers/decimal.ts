import { Byte } from './bytes.ts';

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => 10 ** power);
const DECIMAL = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
const LONGEST_CHARS = 400;

/** Reads numbers from bytes, into two parts because one double is too coarse for nanoseconds since 1970. */
export class Decimal {
  whole = NaN;
  fraction = NaN;

  /** NaN unless the range holds a finite number and nothing else. */
  read(bytes: Uint8Array, start: number, end: number): number {
    const { zero } = Byte;
    let at = start;
    let whole = 0;
    let fraction = 0;
    let digit;
    for (; at < end && (digit = bytes[at] - zero) >>> 0 <= 9; at++) whole = whole * 10 + digit;
    if (at < end && bytes[at] === Byte.dot && end - at <= POWERS_OF_TEN.length) {
      const first = ++at;
      for (; at < end && (digit = bytes[at] - zero) >>> 0 <= 9; at++) fraction = fraction * 10 + digit;
      fraction /= POWERS_OF_TEN[at - first];
    }
    if (at !== end || at === start) {
      const value = readUnusual(bytes, start, end);
      whole = Math.trunc(value);
      fraction = value - whole;
    }
    this.whole = whole;
    this.fraction = fraction;
    return whole < Infinity ? whole + fraction : NaN;
  }
}

/** With a sign, an exponent or very many decimals. */
function readUnusual(bytes: Uint8Array, start: number, end: number): number {
  let text = '';
  if (end - start <= LONGEST_CHARS)
    for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at]);
  return DECIMAL.test(text) ? Number(text) : NaN;
}
