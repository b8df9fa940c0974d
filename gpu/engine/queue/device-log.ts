import { basename } from 'node:path';
import { threadId } from 'node:worker_threads';
import {
  CacheEventKind,
  type KindOf,
  NO_ROW,
  SpanKind,
  SyncKind,
  TrackKind,
} from '../../../trace/model/kinds.ts';
import type { Note } from '../../../trace/model/notes.ts';
import type { TraceWriter } from '../../../trace/recording/trace-writer.ts';
import type { Recorder } from '../../recorder/recorder.ts';
import type { Call } from '../queue-link.ts';
import { type CacheSubject, LocationSampler, type ThreadLog } from '../thread-log.ts';

const PROCESS_GROUP = `${basename(process.argv[1] ?? 'node')} (${process.pid})`;

/** Engines on one thread share its track. */
const homeTracks = new WeakMap<Recorder, number>();

/** Writes the host's side of the recording, for the device thread and for the workers that it serves. */
export class DeviceLog implements ThreadLog {
  readonly recorder: Recorder;
  readonly writer: TraceWriter;
  readonly homeTrack: number;
  /** The thread whose call is being served. */
  track: number;
  /** The last command issued, which places a submit or a wait in the queue's order. */
  lastCommand: number = NO_ROW;
  /** Where a worker's call came from. The stack here says nothing of that. */
  private workerLocation: string | null = null;
  private readonly locations: LocationSampler;
  /** While a call's span is open its slot must stay valid, so nothing is flushed. */
  private callSlot = -1;
  private missedProgram: number = NO_ROW;

  constructor(recorder: Recorder, isRecorded: boolean) {
    this.recorder = recorder;
    this.writer = recorder.writer;
    this.locations = new LocationSampler(isRecorded);
    if (!homeTracks.has(recorder)) {
      homeTracks.set(recorder, this.addThread(threadId === 0 ? 'Main thread' : `Worker ${threadId}`));
    }
    this.track = this.homeTrack = homeTracks.get(recorder)!;
  }

  addThread(name: string): number {
    return this.writer.addTrack(TrackKind.thread, name, PROCESS_GROUP);
  }

  serveWorker(track: number, location: string): void {
    this.track = track;
    this.workerLocation = location;
  }

  get isServingWorker(): boolean {
    return this.workerLocation !== null;
  }

  serveHome(): void {
    this.track = this.homeTrack;
    this.workerLocation = null;
  }

  nowUs(): number {
    return this.recorder.nowUs();
  }

  sampleLocation(nowUs: number): string {
    return this.workerLocation ?? this.locations.sample(nowUs);
  }

  /** Starts the span of a call that enqueues a command, and returns its row. */
  openCall(name: string, startUs: number): number {
    const row = this.addSpan(this.track, SpanKind.api, name, startUs, NaN, '');
    this.callSlot = row - this.writer.spans.firstRow;
    return row;
  }

  closeCall(endUs: number): void {
    const { startUs, durationUs } = this.writer.spans.columns;
    durationUs[this.callSlot] = endUs - startUs[this.callSlot];
    this.callSlot = -1;
    this.commit(endUs);
  }

  span(kind: KindOf<typeof SpanKind>, name: string, startUs: number, endUs: number): void {
    this.addSpan(this.track, kind, name, startUs, endUs, '');
    this.commit(endUs);
  }

  /** The cache miss that comes next is the one that caused it. */
  compiled(program: number, name: string, startUs: number, location: string): void {
    this.missedProgram = program;
    this.addSpan(this.homeTrack, SpanKind.compile, name, startUs, this.nowUs(), location);
  }

  submitted(startUs: number, endUs: number): void {
    const location = this.isServingWorker ? '' : this.locations.sample(endUs);
    this.addSync(
      SyncKind.flush,
      this.lastCommand,
      this.addSpan(this.homeTrack, SpanKind.api, 'submit', startUs, endUs, location),
    );
    this.commit(endUs);
  }

  /** `after` is the last command issued when the wait began. */
  waited(track: number, call: Call, after: number, commands: readonly number[]): void {
    const endUs = this.nowUs();
    const span = this.addSpan(track, SpanKind.wait, call.name, call.startUs, endUs, call.location);
    const sync = this.addSync(SyncKind.wait, after, span);
    for (const command of commands) if (command !== NO_ROW) this.writer.syncTargets.append({ sync, command });
    this.commit(endUs);
  }

  cacheEvent(
    subject: CacheSubject,
    kind: KindOf<typeof CacheEventKind>,
    timeUs: number,
    costUs: number,
    location: string,
  ): void {
    const { writer } = this;
    const slot = writer.cacheEvents.add();
    const { columns } = writer.cacheEvents;
    columns.cache[slot] = subject.cacheId ||= writer.intern(subject.cache);
    columns.key[slot] = subject.keyId ||= writer.intern(subject.key);
    columns.kind[slot] = kind;
    columns.thread[slot] = this.track;
    columns.timeUs[slot] = timeUs;
    columns.costUs[slot] = costUs;
    columns.location[slot] = writer.intern(location);
    if (kind === CacheEventKind.miss) {
      columns.program[slot] = this.missedProgram;
      this.missedProgram = NO_ROW;
    }
    this.commit(timeUs);
  }

  note(note: Note): void {
    this.writer.note(note);
    this.commit(this.nowUs());
  }

  commit(nowUs: number): void {
    if (this.callSlot < 0) this.recorder.commit(nowUs);
  }

  private addSpan(
    track: number,
    kind: number,
    name: string,
    startUs: number,
    endUs: number,
    location: string,
  ): number {
    const { writer } = this;
    const slot = writer.spans.add();
    const { columns } = writer.spans;
    columns.track[slot] = track;
    columns.kind[slot] = kind;
    columns.name[slot] = writer.intern(name);
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = endUs - startUs;
    columns.location[slot] = writer.intern(location);
    return writer.spans.firstRow + slot;
  }

  private addSync(kind: number, after: number, span: number): number {
    return this.writer.syncs.append({ kind, after, span });
  }
}
