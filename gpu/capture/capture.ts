import { type KindOf, SpanKind, type SyncKind, TrackKind } from '../../trace/model/kinds.ts';
import { limits } from '../../trace/model/limits.ts';
import type { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { withoutUrlSecrets } from '../../trace/rules/private-urls.ts';
import type { Recorder } from '../recorder/recorder.ts';
import type { CaptureHost } from './host.ts';

/** Longer text is cut, so that one label or shader cannot outgrow a message. */
const LONGEST_TEXT = 1 << 20;
const MOST_ERRORS = 10 * limits.listedProblems;
/** Flushing ahead of the recorder's own schedule: one for each such interval, of which this many can be saved up. */
const EARLY_FLUSH_INTERVAL_US = 20_000;
const SAVED_EARLY_FLUSHES = 8;
const EVENTS_PER_CLOCK_READING = 32;

/** One thread's part of the recording. It exists from the first device that the program asks for. */
export class Capture {
  readonly host: CaptureHost;
  readonly recorder: Recorder;
  readonly writer: TraceWriter;
  /** This thread's track. */
  readonly thread: number;
  /** The latest reading of the clock, for events that are too frequent to take their own. */
  recentUs: number;
  /** Events that will be written when an answer comes. */
  readonly awaited = new Set<Promise<unknown>>();
  /** How many more events may share `recentUs`. */
  private sharesLeft = 0;
  private isExpiryQueued = false;
  private errorCount = 0;
  private lastErrorUs = -Infinity;
  private earlyFlushUs = -Infinity;

  constructor(host: CaptureHost) {
    this.host = host;
    this.recorder = host.recorder;
    this.writer = host.recorder.writer;
    this.thread = this.writer.addTrack(TrackKind.thread, host.threadName, host.programName);
    this.recentUs = this.recorder.nowUs();
  }

  nowUs(): number {
    return (this.recentUs = this.recorder.nowUs());
  }

  /** For cache hits, which cost less than the clock. Neighbours share a reading, but never across an `await`. */
  roughlyNowUs(): number {
    if (this.sharesLeft-- > 0) return this.recentUs;
    this.sharesLeft = EVENTS_PER_CLOCK_READING;
    if (!this.isExpiryQueued) void Promise.resolve().then(this.expireReading);
    this.isExpiryQueued = true;
    this.nowUs();
    this.commit();
    return this.recentUs;
  }

  private readonly expireReading = (): void => {
    this.isExpiryQueued = false;
    this.sharesLeft = 0;
  };

  /** The id of text that comes from the program. */
  text(text: unknown): number {
    return this.writer.intern(storable(text));
  }

  /** The id of the user's `file:line` for the present call. It costs several microseconds. */
  location(): number {
    return this.writer.intern(this.host.locate());
  }

  /** Adds a span on this thread and returns its row. */
  span(kind: KindOf<typeof SpanKind>, name: number, startUs: number, endUs: number, location = 0): number {
    const { spans } = this.writer;
    const slot = spans.add();
    const { columns } = spans;
    columns.track[slot] = this.thread;
    columns.kind[slot] = kind;
    columns.name[slot] = name;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = endUs - startUs;
    columns.location[slot] = location;
    return spans.firstRow + slot;
  }

  /** Adds a submit or a wait and returns its row. */
  sync(kind: KindOf<typeof SyncKind>, afterCommand: number, span: number): number {
    const { syncs } = this.writer;
    const slot = syncs.add();
    const { columns } = syncs;
    columns.kind[slot] = kind;
    columns.after[slot] = afterCommand;
    columns.span[slot] = span;
    return syncs.firstRow + slot;
  }

  annotate(name: unknown, startUs: number, endUs: number): void {
    this.span(SpanKind.annotation, this.text(name), startUs, endUs);
    this.commit();
  }

  error(message: string, location: string): void {
    const timeUs = (this.lastErrorUs = this.nowUs());
    if (++this.errorCount > MOST_ERRORS) return;
    this.writer.note({
      type: 'error',
      timeUs,
      message: storable(message).trim(),
      location: location || null,
    });
    this.publish();
  }

  /** Whether a call that began then has failed. Only Node reports an error inside the call, and only outside error scopes. */
  hasFailedSince(startUs: number): boolean {
    return this.lastErrorUs > startUs;
  }

  /** Call after whole events. */
  commit(): void {
    this.recorder.commit(this.recentUs);
  }

  /** Like `commit`, but leaves the flush to a timer, so that the program can still label what it has just made. */
  commitLater(): void {
    this.recorder.commit(-Infinity);
  }

  /** Like `commit`, but flushes at once while that is rare: the program may hang or crash before a timer runs. */
  publish(): void {
    const { recentUs } = this;
    if (recentUs < this.earlyFlushUs) return this.commit();
    const savedSinceUs = Math.max(
      this.earlyFlushUs,
      recentUs - SAVED_EARLY_FLUSHES * EARLY_FLUSH_INTERVAL_US,
    );
    this.earlyFlushUs = savedSinceUs + EARLY_FLUSH_INTERVAL_US;
    this.recorder.flush();
  }
}

function storable(text: unknown): string {
  return withoutUrlSecrets(String(text ?? '').slice(0, LONGEST_TEXT));
}

/** Which of a frequent call's occurrences are worth a stack: the first few, and then ever fewer. */
export function isSampled(count: number): boolean {
  return (count & (count - 1)) === 0 || count % 4093 === 0;
}
