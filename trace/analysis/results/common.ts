// Results are plain data, so a worker can post them. Throughout, null means unknown.

/**
 * A part of a trace, from `start` up to but not including `end`. `time` counts microseconds, and
 * `order` counts rows of `trace.commands`, which is all that an untimed log has.
 */
export interface Scope {
  axis: 'time' | 'order';
  start: number;
  end: number;
}

export interface EventRef {
  table: 'commands' | 'spans' | 'cacheEvents' | 'allocations';
  row: number;
}

/** At most 120 equal buckets. `lookups` counts rows of `trace.cacheEvents`, for caches without times. */
export interface Series<Values> {
  axis: Scope['axis'] | 'lookups';
  points: ({ start: number; end: number } & Values)[];
}
