import { formatCount } from '../../format/units.ts';
import { type KindOf, NO_ROW, TrackKind } from '../../model/kinds.ts';
import { UserError } from '../../model/user-error.ts';
import type { TraceWriter } from '../../recording/trace-writer.ts';
import { unescaped } from './json-bytes.ts';

const MOST_LANES = 1_000_000;

/** Ids are kept as their text, because some are words, some fractions and some above 2^53. */
export interface Process {
  pid: string;
  name: string;
  labels: string;
  /** By tid. */
  lanes: Map<string, Lane>;
  /** By name, those that no tid stands for. */
  addedLanes: Map<string, Lane> | null;
}

/** A thread or a stream, or a row that we add to a process for its counters or its asynchronous spans. */
export interface Lane {
  index: number;
  process: Process;
  tid: string;
  name: string;
  /** The OpenCL Intercept Layer gives its queues fractional ids. */
  hasFractionalTid: boolean;
  /** By `TrackKind`. Made when first used, since many named lanes stay empty. */
  tracks: number[];
  unit: string;
}

/** A tool that rewrites a trace may turn 7 into 7.0, in some events or all. */
export function idOf(text: string): string {
  return /^-?\d+(?:\.\d+|(?:\.\d+)?e[-+]?\d+)$/i.test(text) ? String(Number(text)) : unescaped(text);
}

export class Lanes {
  readonly all: Lane[] = [];
  private readonly processes = new Map<string, Process>();
  private readonly writer: TraceWriter;

  constructor(writer: TraceWriter) {
    this.writer = writer;
  }

  process(pid: string): Process {
    let process = this.processes.get(pid);
    if (process === undefined) {
      checkCount(this.processes.size);
      process = { pid, name: '', labels: '', lanes: new Map(), addedLanes: null };
      this.processes.set(pid, process);
    }
    return process;
  }

  lane(process: Process, tid: string): Lane {
    let lane = process.lanes.get(tid);
    if (lane === undefined) process.lanes.set(tid, (lane = this.create(process, tid, '')));
    return lane;
  }

  /** A lane that no `tid` of the file stands for. */
  added(process: Process, name: string): Lane {
    const lanes = (process.addedLanes ??= new Map<string, Lane>());
    let lane = lanes.get(name);
    if (lane === undefined) lanes.set(name, (lane = this.create(process, '', name)));
    return lane;
  }

  private create(process: Process, tid: string, name: string): Lane {
    const index = this.all.length;
    checkCount(index);
    const hasFractionalTid = /^\d+\.\d+$/.test(tid);
    const lane = { index, process, tid, name, hasFractionalTid, tracks: [NO_ROW, NO_ROW, NO_ROW], unit: '' };
    this.all.push(lane);
    return lane;
  }

  track(lane: Lane, kind: KindOf<typeof TrackKind>): number {
    if (lane.tracks[kind] === NO_ROW) {
      lane.tracks[kind] = this.writer.addTrack(
        kind,
        trackName(lane, kind),
        groupName(lane.process),
        lane.unit,
      );
    }
    return lane.tracks[kind];
  }

  /** Makes their tracks in the order of their ids, not of their first work. */
  addQueues(lanes: Lane[]): void {
    const byId = (a: string, b: string): number => a.length - b.length || Number(a > b) - Number(a < b);
    lanes.sort((a, b) => byId(a.process.pid, b.process.pid) || byId(a.tid, b.tid));
    for (const lane of lanes) this.track(lane, TrackKind.queue);
  }

  /** Names may come after the events, and often do. */
  writeNames(): void {
    const { writer } = this;
    const groups = new Map<Process, string>();
    const taken = new Set<string>();
    for (const lane of this.all) {
      for (const [kind, track] of lane.tracks.entries()) {
        if (track === NO_ROW) continue;
        let group = groups.get(lane.process);
        if (group === undefined) {
          group = groupName(lane.process);
          if (taken.has(group)) group += ` (${lane.process.pid})`;
          groups.set(lane.process, group);
          taken.add(group);
        }
        writer.trackNames.append({
          track,
          name: writer.intern(trackName(lane, kind)),
          group: writer.intern(group),
        });
      }
      if (writer.isFull) writer.flush();
    }
  }
}

function checkCount(count: number): void {
  if (count === MOST_LANES) {
    throw new UserError(
      `This trace has more than ${formatCount(MOST_LANES)} threads, streams and counters, the limit.`,
    );
  }
}

const isNumber = (id: string): boolean => /^-?[\d.]+$/.test(id);

function trackName({ name, tid, tracks }: Lane, kind: number): string {
  const isQueue = tracks[TrackKind.queue] !== NO_ROW || kind === TrackKind.queue;
  const own = name.trim() || (isNumber(tid) ? `${isQueue ? 'stream' : 'thread'} ${tid}` : tid || 'Events');
  return isQueue && kind === TrackKind.thread ? `${own} (spans)` : own;
}

/** Kineto names every device after the program, and tells them apart by a label such as "GPU 0". */
function groupName({ name, labels, pid }: Process): string {
  if (/^(?:GPU|MTIA|XPU) \d+$/.test(labels)) return labels;
  return name || (isNumber(pid) ? `process ${pid}` : pid || 'Whole trace');
}
