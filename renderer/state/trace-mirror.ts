import type { Trace } from '../../trace/model/trace.ts';

/** A trace on its way between threads. Its columns are shared, and `strings` holds only the new ones. */
export type TraceUpdate = Trace;

export class TraceSender {
  private sentStrings = 0;

  pack(trace: Trace): TraceUpdate {
    const strings = trace.strings.slice(this.sentStrings);
    this.sentStrings += strings.length;
    // Copied, because the store may rename a track in place, to a string that this snapshot does not have.
    const tracks = { ...trace.tracks, name: trace.tracks.name.slice(), group: trace.tracks.group.slice() };
    return { ...trace, strings, tracks };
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
