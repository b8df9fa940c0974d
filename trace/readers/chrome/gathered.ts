import { NO_ROW, TrackKind } from '../../model/kinds.ts';
import type { LogOutput } from '../log-output.ts';
import { type Lane, Lanes } from './lanes.ts';
import { HeldEvents, Launches, Marks, Samples } from './rows.ts';
import type { Name } from './vocabulary.ts';

/** A host call that blocked on the device, or that flushed a queue. */
export interface HostSync {
  name: string;
  span: number;
  startUs: number;
  correlation: number;
}

/** Kineto's record of what a CUDA call, the one with the same correlation, waited for. */
export interface SyncRecord {
  name: string;
  lane: Lane;
  correlation: number;
  /** For a wait on an event: its stream, and the correlation of the call that recorded it. */
  eventStream: string;
  eventRecord: number;
}

/** What is kept while a trace streams by, to be sorted and linked at its end. */
export class Gathered {
  readonly output: LogOutput;
  readonly lanes: Lanes;
  readonly held = new HeldEvents();
  readonly pairs = new Marks();
  readonly flows = new Marks();
  readonly samples = new Samples();
  readonly launches = new Launches();
  readonly hostSyncs: HostSync[] = [];
  readonly syncRecords: SyncRecord[] = [];
  /** The arguments of held events from TensorFlow and from our own export, by row. */
  readonly args: Record<string, unknown>[] = [];
  /** The text of the OpenCL commands' names, by id, to check against a call log. */
  readonly openclNames = new Map<number, string>();
  readonly barrierCalls: { correlation: number; name: Name }[] = [];
  /** In stage mode, when each OpenCL command was queued, by correlation. */
  readonly queuedUs = new Map<number, number>();
  /** The file's members other than its events. */
  readonly members: Record<string, unknown> = Object.create(null);
  /** The categories seen. */
  readonly categories = new Set<string>();
  streamWaitCalls = 0;
  isInterceptLayer = false;
  /** The file is our own Chrome export. */
  isOwnExport = false;

  constructor(output: LogOutput) {
    this.output = output;
    this.lanes = new Lanes(output.writer);
  }

  /** Returns the span's row. */
  addSpan(
    lane: Lane,
    name: number,
    kind: number,
    startUs: number,
    durationUs: number,
    textOffset: number,
  ): number {
    const { spans } = this.output.writer;
    const track = this.lanes.track(lane, TrackKind.thread);
    const slot = spans.add();
    const { columns } = spans;
    columns.track[slot] = track;
    columns.name[slot] = name;
    columns.kind[slot] = kind;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = durationUs;
    columns.textOffset[slot] = textOffset;
    return spans.firstRow + slot;
  }

  /** Writes a held event as a span, and returns the span's row. */
  release(row: number): number {
    const { lane, name, spanKind, startUs, durationUs, textOffset } = this.held;
    return this.addSpan(
      this.lanes.all[lane[row]],
      name[row],
      spanKind[row],
      startUs[row],
      durationUs[row],
      textOffset[row],
    );
  }

  addLaunch(correlation: number, span: number, lane: Lane, startUs: number): number {
    const { launches } = this;
    const row = launches.add();
    launches.span[row] = span;
    launches.track[row] = this.lanes.track(lane, TrackKind.thread);
    launches.startUs[row] = startUs;
    launches.correlation[row] = correlation;
    return row;
  }

  /** Returns the held row. */
  hold(
    lane: Lane,
    name: number,
    spanKind: number,
    startUs: number,
    durationUs: number,
    textOffset: number,
  ): number {
    const { held } = this;
    const row = held.add();
    held.lane[row] = lane.index;
    held.name[row] = name;
    held.spanKind[row] = spanKind;
    held.startUs[row] = startUs;
    held.durationUs[row] = durationUs;
    held.textOffset[row] = textOffset;
    held.correlation[row] = held.bytes[row] = NaN;
    held.program[row] = NO_ROW;
    return row;
  }
}
