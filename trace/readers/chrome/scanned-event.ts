import { Byte } from '../bytes.ts';
import type { ByteMemo } from '../byte-memo.ts';
import { Decimal } from '../decimal.ts';
import { EventScanner } from './event-scanner.ts';
import { parseObject, unescaped } from './json-bytes.ts';

/** Room for `", "tid": "`, but not for another member as well. */
const NEIGHBOUR_BYTES = 12;

/** The values of the event that was scanned last. A value in quotes reads as it would without them. */
export class ScannedEvent extends EventScanner {
  /** Holds the parts of the last `number`. */
  readonly decimal = new Decimal();

  get textOffset(): number {
    return this.window.offset + this.start;
  }

  has(field: number): boolean {
    return (this.present & (1 << field)) !== 0;
  }

  /** An absent field reads as empty text. */
  lookUp<T>(field: number, memo: ByteMemo<T>): T {
    return this.has(field)
      ? memo.get(this.window, this.starts[field], this.ends[field])
      : memo.get(this.window, 0, 0);
  }

  /** One look-up for two fields that are neighbours, with the key between them. Null if they are not. */
  lookUpPair<T>(first: number, second: number, memo: ByteMemo<T>): T | null {
    const between = this.starts[second] - this.ends[first];
    const areNeighbours = this.has(first) && this.has(second) && between > 0 && between <= NEIGHBOUR_BYTES;
    return areNeighbours ? memo.get(this.window, this.starts[first], this.ends[second]) : null;
  }

  text(field: number): string {
    return this.has(field) ? unescaped(this.window.text(this.starts[field], this.ends[field])) : '';
  }

  /** NaN if the field is absent or no finite number. */
  number(field: number): number {
    return this.has(field) ? this.decimal.read(this.window.bytes, this.starts[field], this.ends[field]) : NaN;
  }

  /** Puts the first three whole numbers of an array field into `triple`. Missing ones are 1. */
  readTriple(field: number, triple: Uint32Array): void {
    const { bytes } = this.window;
    let at = this.starts[field];
    for (let axis = 0; axis < 3; axis++) {
      const first = at;
      let value = 0;
      for (let digit; (digit = bytes[at] - Byte.zero) >>> 0 <= 9; at++) value = value * 10 + digit;
      triple[axis] = at > first ? value : 1;
      while (at < this.end && (bytes[at] === Byte.comma || bytes[at] <= Byte.space)) at++;
    }
  }

  /** Slow, so only for events whose arguments have no fixed names. */
  args(): Record<string, unknown> {
    return Object(parseObject(this.window.text(this.start, this.end)).args) as Record<string, unknown>;
  }
}
