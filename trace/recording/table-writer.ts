import {
  bytesOf,
  type ColumnArray,
  type Columns,
  columnsOf,
  type TableName,
  untyped,
} from '../model/schema.ts';

const FIRST_CAPACITY = 256;

/**
 * The rows of one table that have not been flushed yet.
 *
 *     const slot = writer.spans.add();
 *     const { name, startUs } = writer.spans.columns; // after add(), which may replace the arrays
 *     name[slot] = writer.intern('load');
 *     const row = writer.spans.firstRow + slot; // what other tables refer to
 */
export class TableWriter<T extends TableName> {
  readonly columns: Columns<T>;
  /** The row number of slot 0. */
  firstRow = 0;
  /** Slots in use. */
  pending = 0;
  readonly name: T;
  private capacity = 0;

  constructor(name: T) {
    this.name = name;
    // Built in one go: adding this many properties by name would make it a slow dictionary object.
    this.columns = Object.fromEntries(
      columnsOf(name).map(([column, type]) => [column, new type.array(new ArrayBuffer(0))]),
    ) as Columns<T>;
  }

  /** Rows ever added, which is also the number of the next one. */
  get count(): number {
    return this.firstRow + this.pending;
  }

  /** Adds a row of absent values and returns its slot, which is valid until the next flush. */
  add(): number {
    if (this.pending === this.capacity) this.grow();
    return this.pending++;
  }

  /** Adds a row and returns its row number. Slower than `add`, so for rare rows. */
  append(values: { [C in keyof Columns<T>]?: number }): number {
    const slot = this.add();
    const columns = untyped(this.columns);
    for (const column in values) columns[column][slot] = values[column] as number;
    return this.firstRow + slot;
  }

  /** Views on the pending part of each column that holds anything. */
  usedColumns(): [name: string, bytes: Uint8Array][] {
    const columns = untyped(this.columns);
    return columnsOf(this.name)
      .filter(
        ([name, { absent }], index) => index === 0 || holdsOtherThan(columns[name], this.pending, absent),
      )
      .map(([name]) => [name, bytesOf(columns[name], 0, this.pending)]);
  }

  startNextBatch(): void {
    const columns = untyped(this.columns);
    for (const [name, { absent }] of columnsOf(this.name)) columns[name].fill(absent, 0, this.pending);
    this.firstRow += this.pending;
    this.pending = 0;
  }

  private grow(): void {
    this.capacity = Math.max(FIRST_CAPACITY, this.capacity * 2);
    const columns = untyped(this.columns);
    for (const [name, { array, absent }] of columnsOf(this.name)) {
      const grown = new array(new ArrayBuffer(this.capacity * array.BYTES_PER_ELEMENT));
      grown.set(columns[name]);
      grown.fill(absent, this.pending);
      columns[name] = grown;
    }
  }
}

function holdsOtherThan(column: ColumnArray, count: number, absent: number): boolean {
  if (!Number.isNaN(absent)) {
    // Every such value is one byte repeated, and one kind of array keeps this loop fast.
    const bytes = bytesOf(column, 0, count);
    const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
    for (let at = 0; at < words.length; at++) if (words[at] !== absent) return true;
    return bytes.subarray(words.length * 4).some((byte) => byte !== 0);
  }
  const reals = column as Float64Array;
  for (let slot = 0; slot < count; slot++) if (!Number.isNaN(reals[slot])) return true;
  return false;
}
