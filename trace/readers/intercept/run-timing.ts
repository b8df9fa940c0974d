/** What the Chrome trace of the same run adds to a call log. */
export interface RunTiming {
  /** Sets the times and the launch of the newest command. False if the trace has other work under that number. */
  apply(enqueueCounter: number, slot: number, name: string): boolean;
  /** The span of the next call of this function, such as `clFinish`, or NO_ROW. */
  nextSpanOf(call: string): number;
  /** The span of the call that took this number, or NO_ROW. */
  spanOfEnqueue(enqueueCounter: number): number;
}
