// These numbers are stored in recordings: add to the end, never renumber.

/** The value of a row reference that points at nothing. */
export const NO_ROW = -1;

export const TrackKind = { thread: 0, queue: 1, counter: 2 } as const;

export const ResourceKind = { buffer: 0, texture: 1, tensor: 2 } as const;

export const CommandKind = {
  kernel: 0,
  copy: 1,
  clear: 2,
  upload: 3,
  readback: 4,
  render: 5,
  marker: 6,
  /** Device work that the log does not classify. */
  other: 7,
} as const;

export const CommandFlag = {
  /** A barrier was issued right before it. `TraceInfo.barriers` says who issued it. */
  barrier: 1,
  /** Engine runs only: the model says that the WebGPU runtime adds a barrier of its own here. */
  runtimeBarrier: 2,
  /** First command of a compute pass. */
  startsPass: 4,
  /** Its time covers a pass of several commands, so it is busy time but not this kernel's time. */
  timesWholePass: 8,
  /** The device gave an impossible reading, so the command has no time. */
  badTiming: 16,
  failed: 32,
} as const;

export const EdgeReason = {
  readAfterWrite: 0,
  writeAfterRead: 1,
  writeAfterWrite: 2,
  explicit: 3,
  /** Neighbours on an in-order stream, in a log that says nothing about their data. */
  streamOrder: 4,
} as const;

/** Why an edge that the runtime enforces is not needed for a correct result. */
export const Avoidable = { no: 0, disjointRanges: 1, neverWritten: 2, bufferReuse: 3 } as const;

export const SpanKind = {
  /** The program's own work, or a framework's operator. */
  host: 0,
  /** A call into the GPU API that returns without waiting. */
  api: 1,
  /** A shader, pipeline or primitive being built. */
  compile: 2,
  /** The host blocked on, or awaited, the device. */
  wait: 3,
  /** A label over other work (debug group, measure, step). Never counted as work. */
  annotation: 4,
  instant: 5,
} as const;

export const SyncKind = { flush: 0, wait: 1 } as const;

export const CacheEventKind = { hit: 0, miss: 1, eviction: 2, removal: 3, return: 4 } as const;

export const CacheEventFlag = {
  /** A miss that made an object identical to an earlier one. */
  avoidable: 1,
  /** Happened inside another event, whose cost includes this one's. */
  nested: 2,
} as const;

export type Kinds = Readonly<Record<string, number>>;
export type KindOf<K extends Kinds> = K[keyof K];

/** The names of an enumeration, indexed by value. */
export function kindNames<K extends Kinds>(kinds: K): (keyof K & string)[] {
  const names: (keyof K & string)[] = [];
  for (const [name, value] of Object.entries(kinds)) names[value] = name;
  return names;
}
