/** The environment variables through which a session tells a workload's processes how to record. */
export const RunVariable = {
  /** The `.qscope` file to append frames to. Its header is already written. */
  recording: 'QUEUESCOPE_RECORDING',
  /** Time zero, in milliseconds since the Unix epoch. */
  originMs: 'QUEUESCOPE_ORIGIN_MS',
  /** `kernel`, `pass` or `off`. */
  timing: 'QUEUESCOPE_TIMING',
  /** One of `adapterChoices`. */
  adapter: 'QUEUESCOPE_ADAPTER',
} as const;

export const timingModes = ['kernel', 'pass', 'off'] as const;

export const adapterChoices = ['auto', 'high-performance', 'low-power', 'software'] as const;
export type AdapterChoice = (typeof adapterChoices)[number];
