import type { Trace } from '../model/trace.ts';

/** Gives groups a pid and lanes a tid as they are first used, and collects the events that name them. */
export class ChromePlaces {
  readonly metadata: string[] = [];
  private readonly trace: Trace;
  private readonly pids = new Map<string, number>();
  private readonly places: string[][] = [];
  private nextId = 1;

  constructor(trace: Trace) {
    this.trace = trace;
  }

  pidOf(group: string): number {
    let pid = this.pids.get(group);
    if (pid === undefined) {
      pid = this.nextId++;
      this.pids.set(group, pid);
      this.name('process_name', `"pid":${pid},"tid":0`, group || 'Queuescope');
    }
    return pid;
  }

  /** The `pid` and `tid` members of an event on this lane. */
  of(track: number, lane: number): string {
    return ((this.places[track] ??= [])[lane] ??= this.add(track, lane));
  }

  private add(track: number, lane: number): string {
    const { tracks, strings } = this.trace;
    const place = `"pid":${this.pidOf(strings[tracks.group[track]])},"tid":${this.nextId++}`;
    this.name('thread_name', place, strings[tracks.name[track]] + (lane > 0 ? ` (${lane + 1})` : ''));
    return place;
  }

  private name(what: string, place: string, name: string): void {
    this.metadata.push(`{"ph":"M","name":"${what}",${place},"args":${JSON.stringify({ name })}}`);
  }
}
