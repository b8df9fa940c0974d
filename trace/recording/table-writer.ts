import {
  bytesOf,
  type ColumnArray,
  type Columns,
  columnsOf,
  type TableName,
  untyped,
} from '../model/schema.ts';
import { MOST_REPEATED_ROWS, type TableDirectory } from './batch.ts';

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

  /** The pending rows as a batch stores them. The bytes are views on the columns. */
  pendingPart(): { directory: TableDirectory; bytes: Uint8Array[] } {
    const { name, pending: rows } = this;
    const columns = untyped(this.columns);
    const stored = columnsOf(name).map(([column, { absent }]) => {
      const isUniform = holdsOneValue(columns[column], rows);
      const isAbsent = isUniform && Object.is(columns[column][0], absent);
      return { column, isAbsent, isRepeated: isUniform && rows <= MOST_REPEATED_ROWS };
    });
    // One column is always stored in full, as proof of the number of rows.
    if (stored.every(({ isAbsent, isRepeated }) => isAbsent || isRepeated))
      stored[0].isAbsent = stored[0].isRepeated = false;
    const kept = stored.filter(({ isAbsent }) => !isAbsent);
    return {
      directory: {
        name,
        rows,
        columns: kept.map(({ column }) => column),
        repeated: kept.filter(({ isRepeated }) => isRepeated).map(({ column }) => column),
      },
      bytes: kept.map(({ column, isRepeated }) => bytesOf(columns[column], 0, isRepeated ? 1 : rows)),
    };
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

/** Compares 32-bit words whatever the column's type, since one kind of array keeps the loop fast. */
function holdsOneValue(column: ColumnArray, count: number): boolean {
  const words = new Int32Array(column.buffer, 0, (count * column.BYTES_PER_ELEMENT) >> 2);
  const stride = Math.max(1, column.BYTES_PER_ELEMENT >> 2);
  for (let at = stride; at < words.length; at++) if (words[at] !== words[at - stride]) return false;
  // Words do not tell the bytes inside one apart, nor reach the last few.
  return [1, 2, 3, count - 3, count - 2, count - 1].every(
    (slot) => slot <= 0 || slot >= count || Object.is(column[slot], column[0]),
  );
}
