const MiB = 2 ** 20;

/** Past one of these, input is refused or a live run stops recording. docs/limits.md repeats them. */
export const limits = {
  /** Rows in any one table. */
  events: 50_000_000,
  /** Distinct names, keys and other texts in a trace. A Map holds little more. */
  strings: 16_000_000,
  /** One line of a text log, or one event of a JSON trace. */
  recordBytes: 64 * MiB,
  jsonNesting: 1000,
  decompressedBytes: 32 * 1024 * MiB,
  frameBytes: 256 * MiB,
  /** One message from the UI or from a profiled page. */
  messageBytes: 16 * MiB,
  /** Sustained, from a profiled page. */
  pageBytesPerSecond: 128 * MiB,
  /** Problems and errors listed one by one. Later ones are only counted. */
  listedProblems: 1000,
} as const;
