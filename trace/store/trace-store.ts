import { formatCount } from '../format/units.ts';
import { NO_ROW } from '../model/kinds.ts';
import { limits } from '../model/limits.ts';
import {
  bytesOf,
  type ColumnArray,
  columnsOf,
  type ColumnType,
  type TableName,
  tableNames,
  type Tables,
  untyped,
} from '../model/schema.ts';
import type { Trace } from '../model/trace.ts';
import { UserError } from '../model/user-error.ts';
import { decodeBatch, type DecodedBatch, type DecodedTable } from '../recording/decode-batch.ts';
import { applyNote } from './apply-note.ts';
import { IdMap } from './id-map.ts';
import { checkEdgeOrder, type RowCounts, settleNewRows } from './settle-rows.ts';

export type Allocator = (bytes: number) => ArrayBufferLike;

interface Producer {
  nextSequence: number;
  ids: Record<TableName | 'strings', IdMap>;
}

/** Builds a `Trace` from the batches of any number of producers. It trusts none of them. */
export class TraceStore {
  /** Changes in place as batches arrive. */
  readonly trace: Trace = emptyTrace();
  private readonly allocate: Allocator;
  private readonly producers = new Map<number, Producer>();
  private readonly stringIds = new Map([['', 0]]);

  /** A page passes an allocator of shared memory, so that its workers read the columns without a copy. */
  constructor(allocate: Allocator = (bytes): ArrayBuffer => new ArrayBuffer(bytes)) {
    this.allocate = allocate;
  }

  /** Adds all of a batch's rows, or throws and adds none. */
  append(bytes: Uint8Array): void {
    const batch = decodeBatch(bytes);
    const producer = this.producerOf(batch);
    // Ids count from a producer's first batch, so nothing after a missing one can be placed.
    if (batch.sequence !== producer.nextSequence) throw new Error('the batch before it is missing');
    producer.nextSequence = -1;

    const { trace } = this;
    const before = Object.fromEntries(tableNames.map((name) => [name, trace[name].count])) as RowCounts;
    for (const text of batch.strings) producer.ids.strings.push(this.intern(text));
    for (const [name, { rows }] of batch.tables) producer.ids[name].pushRange(before[name], rows);
    for (const [name, table] of batch.tables) this.copyRows(name, table, producer);
    checkEdgeOrder(trace.edges, batch.tables.get('edges')?.rows ?? 0);

    for (const [name, { rows }] of batch.tables) trace[name].count += rows;
    settleNewRows(trace, before);
    for (const note of batch.notes) applyNote(trace, note);
    producer.nextSequence = batch.sequence + 1;
  }

  markCut(message: string): void {
    applyNote(this.trace, { type: 'cut', line: null, message });
  }

  private producerOf({ producer: id }: DecodedBatch): Producer {
    let producer = this.producers.get(id);
    if (producer === undefined) {
      const ids = Object.fromEntries([...tableNames, 'strings'].map((name) => [name, new IdMap()]));
      ids.strings.push(0);
      producer = { nextSequence: 0, ids: ids as Producer['ids'] };
      this.producers.set(id, producer);
    }
    return producer;
  }

  private intern(text: string): number {
    let id = this.stringIds.get(text);
    if (id === undefined) {
      if (this.stringIds.size > limits.strings) throw pastLimit(limits.strings, 'distinct texts');
      id = this.trace.strings.push(text) - 1;
      this.stringIds.set(text, id);
    }
    return id;
  }

  /** Writes past the table's count, where nobody looks until the whole batch has passed. */
  private copyRows(name: TableName, { rows, columns: given }: DecodedTable, producer: Producer): void {
    const first = this.trace[name].count;
    const end = first + rows;
    if (end > limits.events) throw pastLimit(limits.events, name);
    const columns = untyped(this.trace[name]);
    for (const [columnName, type] of columnsOf(name)) {
      if (columns[columnName].length < end) {
        columns[columnName] = this.grown(columns[columnName].subarray(0, first), type, end);
      }
      const column = columns[columnName];
      const bytes = given.get(columnName);
      if (bytes === undefined) column.fill(type.absent, first, end);
      else bytesOf(column, first, rows).set(bytes);
      const isValid = bytes === undefined ? !type.required : admit(column, type, first, end, producer);
      if (!isValid) throw new Error(`${name}.${columnName} holds an impossible value`);
    }
  }

  private grown(column: ColumnArray, { array }: ColumnType, rows: number): ColumnArray {
    // Pages that are never written cost nothing, and copying is most of what loading does.
    const capacity = Math.max(Math.min(rows * 4, limits.events), 256);
    const grown = new array(this.allocate(capacity * array.BYTES_PER_ELEMENT));
    grown.set(column);
    return grown;
  }
}

function pastLimit(limit: number, what: string): UserError {
  return new UserError(`This trace has more than ${formatCount(limit)} ${what}, the limit.`);
}

/** Checks a column's new values, and translates them if they are ids. */
function admit(
  column: ColumnArray,
  type: ColumnType,
  first: number,
  end: number,
  { ids }: Producer,
): boolean {
  if (type.refersTo !== undefined) {
    return ids[type.refersTo].translate(column as Int32Array, first, end, type.required ? 0 : NO_ROW);
  }
  return type.limit === undefined || allBelow(column as Uint8Array, first, end, type.limit);
}

function allBelow(column: Uint8Array, first: number, end: number, limit: number): boolean {
  for (let row = first; row < end; row++) if (column[row] >= limit) return false;
  return true;
}

function emptyTrace(): Trace {
  const emptyTable = (name: TableName): object =>
    Object.fromEntries([
      ['count', 0],
      ...columnsOf(name).map(([column, { array }]) => [column, new array(new ArrayBuffer(0))]),
    ]);
  return {
    ...(Object.fromEntries(tableNames.map((name) => [name, emptyTable(name)])) as Tables),
    strings: [''],
    info: {
      format: 'queuescope',
      title: '',
      producer: '',
      runtime: 'unknown',
      adapter: null,
      order: null,
      timing: null,
      barriers: 'unknown',
      dependencies: 'unknown',
      originUs: null,
    },
    properties: [],
    caches: [],
    lacks: [],
    problems: [],
    errors: [],
    end: null,
    cutShort: false,
    bounds: null,
  };
}
