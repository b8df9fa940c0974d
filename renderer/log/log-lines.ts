import type { EventRef, Scope } from '../../trace/analysis/index.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { StringTest } from '../timeline/index/string-test.ts';
import { withRoom } from '../timeline/index/with-room.ts';

export type LogSource = 'commands' | 'spans' | 'cacheEvents';

export type Line = EventRef | { table: 'syncs'; row: number };

export interface LogFilter {
  source: LogSource;
  text: string;
  range: Scope | null;
}

/** The lines of a growing log that pass a filter. Each row is looked at once. */
export class LogLines {
  count = 0;
  private readonly filter: LogFilter;
  private readonly hasText: StringTest | null;
  /** A row of the source table, or the complement of a row of `trace.syncs`. */
  private entries = new Int32Array(0);
  private seenRows = 0;
  private seenSyncs = 0;

  constructor(filter: LogFilter) {
    this.filter = filter;
    this.hasText = filter.text.trim() === '' ? null : new StringTest(filter.text);
  }

  at(index: number): Line {
    const entry = this.entries[index];
    return entry < 0 ? { table: 'syncs', row: ~entry } : { table: this.filter.source, row: entry };
  }

  /** -1 if the event has no line. */
  indexOf({ table, row }: EventRef): number {
    return table === this.filter.source ? this.entries.subarray(0, this.count).indexOf(row) : -1;
  }

  /** Returns the number of lines. */
  update(trace: Trace): number {
    const { count: rowCount } = trace[this.filter.source];
    const { after } = trace.syncs;
    const syncs = this.takeSyncs(trace);
    const mostLines = this.count + rowCount - this.seenRows + syncs.length;
    const entries = (this.entries = withRoom(this.entries, mostLines));
    const passes = this.testFor(trace);
    let { count, seenRows: row } = this;
    const addRowsBefore = (end: number): void => {
      for (; row < end; row++) if (passes === null || passes(row)) entries[count++] = row;
    };
    for (const sync of syncs) {
      addRowsBefore(after[sync] + 1);
      if (passes === null || (after[sync] >= 0 && passes(after[sync]))) entries[count++] = ~sync;
    }
    addRowsBefore(rowCount);
    this.seenRows = rowCount;
    return (this.count = count);
  }

  /** The new flushes and waits, in order. One that is logged late takes back the lines that belong after it. */
  private takeSyncs({ syncs }: Trace): number[] {
    if (this.filter.source !== 'commands' || this.hasText !== null) return [];
    const { after } = syncs;
    const taken = [];
    let earliest = Infinity;
    for (; this.seenSyncs < syncs.count; this.seenSyncs++) {
      taken.push(this.seenSyncs);
      earliest = Math.min(earliest, after[this.seenSyncs]);
    }
    for (; this.count > 0; this.count--) {
      const entry = this.entries[this.count - 1];
      if ((entry < 0 ? after[~entry] : entry) <= earliest) break;
      if (entry < 0) taken.push(~entry);
    }
    this.seenRows = Math.min(this.seenRows, earliest + 1);
    return taken.sort((a, b) => after[a] - after[b] || a - b);
  }

  private testFor(trace: Trace): ((row: number) => boolean) | null {
    const [hasText, isInRange] = [this.textTest(trace), this.rangeTest(trace)];
    return hasText && isInRange ? (row) => isInRange(row) && hasText(row) : (hasText ?? isInRange);
  }

  private textTest(trace: Trace): ((row: number) => boolean) | null {
    if (this.hasText === null) return null;
    const { source } = this.filter;
    const { cacheEvents } = trace;
    const holds = this.hasText.over(trace.strings);
    if (source === 'cacheEvents')
      return (row) => holds(cacheEvents.cache[row]) || holds(cacheEvents.key[row]);
    const { name } = trace[source];
    return (row) => holds(name[row]);
  }

  private rangeTest(trace: Trace): ((row: number) => boolean) | null {
    const { source, range } = this.filter;
    if (range === null) return null;
    const { start, end } = range;
    if (range.axis === 'order') return source === 'commands' ? (row) => row >= start && row < end : null;
    const { timeUs } = trace.cacheEvents;
    if (source === 'cacheEvents') return (row) => timeUs[row] >= start && timeUs[row] < end;
    const { startUs, durationUs } = trace[source];
    const { enqueueUs } = trace.commands;
    return (row) => {
      const from = Number.isNaN(startUs[row]) && source === 'commands' ? enqueueUs[row] : startUs[row];
      return from < end && (from >= start || from + durationUs[row] > start);
    };
  }
}
