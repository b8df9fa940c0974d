import { randomInt } from 'node:crypto';
import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Note } from '../../trace/model/notes.ts';
import { type ColumnArray, columnsOf, type TableName, tableNames } from '../../trace/model/schema.ts';
import { encodeBatch } from '../../trace/recording/batch.ts';
import { decodeBatch, type DecodedTable } from '../../trace/recording/decode-batch.ts';

/** Rewrites text from a page into what may be stored. */
export type TextFilter = (text: string) => Promise<string>;

/**
 * One page, frame or worker as a source of batches. A page can replace anything that the capture layer
 * calls, so each batch is held to what the store will demand of it, and is then written afresh.
 */
export class PageProducer {
  /** Rows and strings so far. */
  readonly counts = Object.fromEntries([['strings', 1], ...tableNames.map((name) => [name, 0])]) as Record<
    TableName | 'strings',
    number
  >;
  /** Chosen here, so that a page cannot write as another producer. */
  private readonly id = randomInt(2 ** 32);
  private sequence = 0;

  /** The batch to store. After it has thrown, nothing more of this producer's can be placed. */
  async admit(bytes: Uint8Array, filter: TextFilter): Promise<Uint8Array> {
    const batch = decodeBatch(bytes);
    if (batch.sequence !== this.sequence) throw new Error('the batch before it is missing');
    const firstNewCommand = this.counts.commands;
    this.counts.strings += batch.strings.length;
    for (const [name, { rows }] of batch.tables) this.counts[name] += rows;
    for (const [name, table] of batch.tables) {
      const columns = this.checkedColumns(name, table);
      if (name === 'edges') checkEdges(columns.from, columns.to, firstNewCommand);
    }

    const strings: string[] = [];
    for (const text of batch.strings) strings.push(await filter(text));
    const notes: Note[] = [];
    for (const note of batch.notes) notes.push(...(await admitNote(note, filter)));
    const tables = [...batch.tables].map(([name, { rows, columns }]) => ({
      name,
      rows,
      columns: [...columns.keys()],
    }));
    return encodeBatch(
      { producer: this.id, sequence: this.sequence++, strings, notes, tables },
      [...batch.tables.values()].flatMap(({ columns }) => [...columns.values()]),
    );
  }

  private checkedColumns(table: TableName, { columns }: DecodedTable): Record<string, ColumnArray> {
    const checked: Record<string, ColumnArray> = {};
    for (const [name, { array, refersTo, required, limit }] of columnsOf(table)) {
      const bytes = columns.get(name);
      if (bytes === undefined && required) throw new Error(`${table}.${name} is missing`);
      const end = refersTo === undefined ? limit : this.counts[refersTo];
      if (bytes === undefined || end === undefined) continue;
      const lowest = required ? 0 : NO_ROW;
      // A copy, because columns in a batch are not aligned.
      checked[name] = new array(new Uint8Array(bytes).buffer);
      for (const value of checked[name]) {
        if (value < lowest || value >= end) throw new Error(`${table}.${name} holds an impossible value`);
      }
    }
    return checked;
  }
}

function checkEdges(from: ColumnArray, to: ColumnArray, firstNewCommand: number): void {
  for (let edge = 0; edge < to.length; edge++) {
    if (from[edge] >= to[edge] || to[edge] < (to[edge - 1] ?? firstNewCommand)) {
      throw new Error('its dependencies are out of order');
    }
  }
}

/** How the run is titled, and whether it ended or was cut, are not the page's to say. */
async function admitNote(note: Note, filter: TextFilter): Promise<Note[]> {
  switch (note.type) {
    case 'info': {
      const { format: _format, title: _title, originUs: _originUs, ...info } = note.info;
      if (info.producer) info.producer = await filter(info.producer);
      if (info.adapter) info.adapter.name = await filter(info.adapter.name);
      return [{ type: 'info', info }];
    }
    case 'cache':
      return [{ ...note, name: await filter(note.name) }];
    case 'lack':
      return [{ ...note, message: await filter(note.message) }];
    case 'error': {
      const location = (await filter(note.location ?? '')) || null;
      return [{ ...note, message: await filter(note.message), location }];
    }
    default:
      return [];
  }
}
