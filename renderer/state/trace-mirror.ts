import type { Trace } from '../../trace/model/trace.ts';

/** A trace on its way between threads. Its columns are shared, and `strings` holds only the new ones. */
export type TraceUpdate = Trace;

export class TraceSender {
  private sentStrings = 0;

  pack(trace: Trace): TraceUpdate {
    const strings = trace.strings.slice(this.sentStrings);
    this.sentStrings += strings.length;
    return { ...trace, strings };
  }
}

export class TraceReceiver {
  private readonly strings: string[] = [];

  /** A new snapshot each time. They all hold the same, growing `strings`. */
  unpack(update: TraceUpdate): Trace {
    for (const text of update.strings) this.strings.push(text);
    return { ...update, strings: this.strings };
  }
}
