import { NO_ROW } from '../model/kinds.ts';

/** From whole numbers to rows. A `Map` is slower, larger and ends at 2^24 entries. */
export class NumberMap {
  /** NaN marks a free slot. */
  private keys: Float64Array;
  private rows: Int32Array;
  private size = 0;
  /** Random, so that no file can be made to collide. */
  private readonly multiplier = (Math.random() * 2 ** 32) | 1;

  constructor(expectedSize = 0) {
    const slots = 2 ** Math.ceil(Math.log2(expectedSize * 1.5 + 64));
    this.keys = new Float64Array(slots).fill(NaN);
    this.rows = new Int32Array(slots).fill(NO_ROW);
  }

  /** Each of the first `count` keys leads to its own index, or to the last if it repeats. */
  static ofIndexes(keys: ArrayLike<number>, count = keys.length): NumberMap {
    const map = new NumberMap(count);
    for (let index = 0; index < count; index++) map.set(keys[index], index);
    return map;
  }

  /** NO_ROW if the key was never set. */
  get(key: number): number {
    return this.rows[this.slotOf(key)];
  }

  set(key: number, row: number): void {
    if (Number.isNaN(key)) return;
    const slot = this.slotOf(key);
    if (this.keys[slot] !== key) this.size++;
    this.keys[slot] = key;
    this.rows[slot] = row;
    if (this.size * 3 > this.rows.length * 2) this.grow();
  }

  private slotOf(key: number): number {
    const { keys, multiplier } = this;
    const mask = keys.length - 1;
    // Keys mostly count upward, so runs of 8 stay together in a cache line.
    const mixed = Math.imul(((key / 8) | 0) ^ Math.imul(key / 2 ** 35, multiplier), 0x9e3779b1) ^ multiplier;
    let slot = ((Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b) >>> Math.clz32(mask)) + (key & 7)) & mask;
    while (keys[slot] !== key && !Number.isNaN(keys[slot])) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const { keys, rows } = this;
    this.keys = new Float64Array(keys.length * 2).fill(NaN);
    this.rows = new Int32Array(rows.length * 2).fill(NO_ROW);
    this.size = 0;
    for (let slot = 0; slot < rows.length; slot++) this.set(keys[slot], rows[slot]);
  }
}
