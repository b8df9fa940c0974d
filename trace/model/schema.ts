import {
  Avoidable,
  CacheEventKind,
  CommandKind,
  EdgeReason,
  type Kinds,
  NO_ROW,
  ResourceKind,
  SpanKind,
  SyncKind,
  TrackKind,
} from './kinds.ts';

export type ColumnArray = Uint8Array | Uint32Array | Int32Array | Float64Array;

export interface ColumnType<A extends ColumnArray = ColumnArray> {
  readonly array: { new (buffer: ArrayBufferLike): A; readonly BYTES_PER_ELEMENT: number };
  /** What the column holds where the producer set nothing. */
  readonly absent: number;
  readonly refersTo?: 'strings' | ReferencedTable;
  readonly required?: boolean;
  /** Enumerations: every value is below this. */
  readonly limit?: number;
}

export type ReferencedTable = 'tracks' | 'resources' | 'programs' | 'spans' | 'commands' | 'syncs';

const flags: ColumnType<Uint8Array> = { array: Uint8Array, absent: 0 };
const integer: ColumnType<Uint32Array> = { array: Uint32Array, absent: 0 };
/** NaN means unknown. */
const real: ColumnType<Float64Array> = { array: Float64Array, absent: NaN };
/** An index into the string table, where 0 is the empty string. */
const text: ColumnType<Uint32Array> = { array: Uint32Array, absent: 0, refersTo: 'strings' };

function oneOf(kinds: Kinds): ColumnType<Uint8Array> {
  return { ...flags, limit: Object.keys(kinds).length };
}
function optionalRow(table: ReferencedTable): ColumnType<Int32Array> {
  return { array: Int32Array, absent: NO_ROW, refersTo: table };
}
function row(table: ReferencedTable): ColumnType<Int32Array> {
  return { ...optionalRow(table), required: true };
}

/** Columns that spans and commands share. */
const event = {
  track: row('tracks'),
  name: text,
  startUs: real,
  durationUs: real,
  /** A JSON object of further fields to show. */
  detail: text,
  /** `file:line` in the user's code. */
  location: text,
  /** Imported logs: byte offset of this event's record in the log's UTF-8 text. */
  textOffset: real,
};

/** Every table of a trace. Times count from the trace's origin and may be negative. */
export const schema = {
  /** `group` is the process or device that holds the track; `unit` is for counters. */
  tracks: { kind: oneOf(TrackKind), name: text, group: text, unit: text },
  /** For logs that name a track only after its events. The store copies the names onto it. */
  trackNames: { track: row('tracks'), name: text, group: text },
  resources: { kind: oneOf(ResourceKind), label: text, bytes: real },
  /** One compiled entry point, with its workgroup size. */
  programs: {
    code: text,
    entryPoint: text,
    localX: integer,
    localY: integer,
    localZ: integer,
    location: text,
  },
  /** Anything timed that is not queue work. In any order; nesting follows from the times. */
  spans: { ...event, kind: oneOf(SpanKind) },
  /** Queue work, in queue order: a command comes after everything it depends on. */
  commands: {
    ...event,
    kind: oneOf(CommandKind),
    flags,
    /** Strictly rising, with gaps where barriers took a stamp. */
    stamp: integer,
    /** The host thread that enqueued it, when, and in which call. */
    thread: optionalRow('tracks'),
    enqueueUs: real,
    launch: optionalRow('spans'),
    bytes: real,
    program: optionalRow('programs'),
    groupsX: integer,
    groupsY: integer,
    groupsZ: integer,
  },
  /** Device times that arrive after their command was written. The store copies them onto it. */
  timings: { command: row('commands'), startUs: real, durationUs: real, flags },
  /** Sorted by `to`, with `from < to`, one for each pair, and in the same batch as their `to`. */
  edges: {
    from: row('commands'),
    to: row('commands'),
    reason: oneOf(EdgeReason),
    avoidable: oneOf(Avoidable),
    resource: optionalRow('resources'),
  },
  /** Submits and host waits. `after` is the last command enqueued before it, which places it in an untimed log. */
  syncs: { kind: oneOf(SyncKind), after: optionalRow('commands'), span: optionalRow('spans') },
  /** The commands that a wait was for. */
  syncTargets: { sync: row('syncs'), command: row('commands') },
  /** In the order that the cache saw them. `costUs` is the time that the lookup or creation took. */
  cacheEvents: {
    cache: text,
    key: text,
    kind: oneOf(CacheEventKind),
    flags,
    thread: optionalRow('tracks'),
    timeUs: real,
    costUs: real,
    /** What a pipeline miss compiled. */
    program: optionalRow('programs'),
    location: text,
  },
  counters: { track: row('tracks'), timeUs: real, value: real },
  /** Device memory taken (positive) or given back (negative). */
  allocations: { resource: row('resources'), timeUs: real, deltaBytes: real, location: text },
  /**
   * Arrows between the spans of an imported trace. Each end is a moment on a track, and means the innermost
   * span there or, if `toNext` is 1, the next to begin.
   */
  flows: {
    name: text,
    fromTrack: row('tracks'),
    fromUs: real,
    toTrack: row('tracks'),
    toUs: real,
    toNext: flags,
  },
} satisfies Record<string, Record<string, ColumnType>>;

export type TableName = keyof typeof schema;

export type Columns<T extends TableName> = {
  [C in keyof (typeof schema)[T]]: (typeof schema)[T][C] extends ColumnType<infer A> ? A : never;
};

/** Parallel arrays. They are longer than `count`, and are replaced when the table grows. */
export type Table<T extends TableName> = Columns<T> & { count: number };
export type Tables = { [T in TableName]: Table<T> };

export const tableNames = Object.keys(schema) as TableName[];

export function columnsOf(table: TableName): [name: string, type: ColumnType][] {
  return Object.entries(schema[table]);
}

/** For code that walks the schema instead of naming its columns. */
export function untyped(table: object): Record<string, ColumnArray> {
  return table as Record<string, ColumnArray>;
}

export function bytesOf(column: ColumnArray, firstRow: number, rowCount: number): Uint8Array {
  const width = column.BYTES_PER_ELEMENT;
  return new Uint8Array(column.buffer, column.byteOffset + firstRow * width, rowCount * width);
}
