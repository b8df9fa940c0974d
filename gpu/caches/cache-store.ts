/** An entry as its user sees it. */
export interface Lease<V> {
  readonly key: string;
  readonly value: V;
}

/** A value that a miss has just made. */
export interface Made<V> {
  value: V;
  /** The buffers made along with it, which are released when it goes. */
  bufferIds: readonly number[];
  startUs: number;
  costUs: number;
  location: string;
}

/** Where a cache's entries are: on this thread, or on the device thread for all to share. */
export interface CacheStore<V> {
  /** A hit. Under the `exclusive` policy the entry is then out until it is given back. */
  find(key: string): Lease<V> | undefined;
  /** Completes a miss. */
  add(key: string, made: Made<V>): Lease<V>;
  giveBack(lease: Lease<V>): void;
  has(key: string): boolean;
  counts(): { idle: number; outstanding: number };
  remove(key: string): void;
  clear(): void;
  /** Returns how many entries were still out. */
  close(): number;
}
