import type { Note } from '../model/notes.ts';
import type { TableName } from '../model/schema.ts';

/** The JSON at the front of a batch. The listed columns follow it, in this order, unpadded. */
export interface BatchDirectory {
  /** Ids in a batch count from this producer's first row, so producers need not know of each other. */
  producer: number;
  sequence: number;
  strings: string[];
  notes: Note[];
  tables: TableDirectory[];
}

export interface TableDirectory {
  name: TableName;
  rows: number;
  /** A column that holds only its absent value is left out. */
  columns: string[];
  /** Those of `columns` that hold one value throughout, which is stored once. Never all of them. */
  repeated?: string[];
}

/** Beyond this, repeated columns would let a small batch claim a great deal of memory. */
export const MOST_REPEATED_ROWS = 1 << 18;

export const DIRECTORY_OFFSET = 4;

export function encodeBatch(directory: BatchDirectory, columns: Uint8Array[]): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(directory));
  const parts = [json, ...columns];
  const batch = new Uint8Array(parts.reduce((sum, part) => sum + part.length, DIRECTORY_OFFSET));
  new DataView(batch.buffer).setUint32(0, json.length, true);
  let offset = DIRECTORY_OFFSET;
  for (const part of parts) {
    batch.set(part, offset);
    offset += part.length;
  }
  return batch;
}
