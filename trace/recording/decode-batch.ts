import * as z from 'zod/mini';
import { noteSchema } from '../model/notes.ts';
import { type ColumnType, schema, type TableName, tableNames } from '../model/schema.ts';
import { type BatchDirectory, DIRECTORY_OFFSET, MOST_REPEATED_ROWS } from './batch.ts';

export interface DecodedTable {
  rows: number;
  columns: Map<string, Uint8Array>;
}

export interface DecodedBatch extends Omit<BatchDirectory, 'tables'> {
  tables: Map<TableName, DecodedTable>;
}

const count = z.int().check(z.nonnegative());
const directorySchema = z.object({
  producer: z.number(),
  sequence: count,
  strings: z.array(z.string()),
  notes: z.array(noteSchema),
  tables: z.array(
    z.object({
      name: z.enum(tableNames),
      rows: count,
      columns: z.array(z.string()),
      repeated: z.optional(z.array(z.string())),
    }),
  ),
});

/** Checks a batch's shape, and throws if it is off. The store checks its values. */
export function decodeBatch(bytes: Uint8Array): DecodedBatch {
  const jsonBytes = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(0, true);
  let offset = DIRECTORY_OFFSET + jsonBytes;
  const json = new TextDecoder().decode(bytes.subarray(DIRECTORY_OFFSET, offset));
  const directory = directorySchema.safeParse(JSON.parse(json));
  if (!directory.success) throw new Error('its directory is not valid');

  const tables = new Map<TableName, DecodedTable>();
  for (const { name, rows, columns: columnNames, repeated = [] } of directory.data.tables) {
    if (tables.has(name)) throw new Error(`${name} is listed twice`);
    // Otherwise a few bytes could claim millions of rows.
    if (columnNames.every((column) => repeated.includes(column)))
      throw new Error(`${name} has no whole column`);
    if (repeated.length > 0 && rows > MOST_REPEATED_ROWS) throw new Error(`${name} repeats too many rows`);
    const types: Record<string, ColumnType> = schema[name];
    const columns = new Map<string, Uint8Array>();
    for (const column of columnNames) {
      if (!Object.hasOwn(types, column) || columns.has(column))
        throw new Error(`${name} has an unknown column`);
      const isRepeated = repeated.includes(column);
      const end = offset + (isRepeated ? 1 : rows) * types[column].array.BYTES_PER_ELEMENT;
      const stored = bytes.subarray(offset, end);
      columns.set(column, isRepeated ? repeat(stored, rows) : stored);
      offset = end;
    }
    tables.set(name, { rows, columns });
  }
  if (offset !== bytes.length) throw new Error('its length does not match its directory');
  return { ...directory.data, tables };
}

function repeat(value: Uint8Array, times: number): Uint8Array {
  const whole = new Uint8Array(value.length * times);
  whole.set(value);
  for (let filled = value.length; filled < whole.length; filled *= 2) whole.copyWithin(filled, 0, filled);
  return whole;
}
