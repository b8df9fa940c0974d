import { EdgeReason, NO_ROW } from '../../model/kinds.ts';
import { addFlush, addWait } from '../dependencies.ts';
import { NumberMap } from '../number-map.ts';
import type { HostSync, SyncRecord } from './gathered.ts';
import type { Lane } from './lanes.ts';
import type { Queue } from './queue.ts';
import { countBefore } from './rows.ts';

/** A wait for a device with more streams than this lists no targets, which keeps time linear. */
const MOST_STREAMS = 64;

/** Finds what streams and host threads waited for. Correlation ids rise with each call, so they order launches. */
export class Waits {
  private readonly queue: Queue;
  /** By lane index, its commands in the order of their launch. */
  private readonly launched: number[][] = [];
  private readonly streamsByTid = new Map<string, Lane>();

  constructor(queue: Queue) {
    this.queue = queue;
    for (const lane of queue.gathered.lanes.all) {
      if (queue.gathered.syncRecords.length > 0 && queue.commandsByLane[lane.index].length > 0)
        this.streamsByTid.set(lane.tid, lane);
    }
  }

  /** Adds the edges between streams. Returns the number of waits whose event is unknown. */
  linkStreams(): number {
    const { syncRecords, streamWaitCalls } = this.queue.gathered;
    const known = syncRecords.filter(
      ({ name, eventRecord }) => name === 'Stream Wait Event' && eventRecord >= 0,
    );
    for (const record of known) {
      const commands = this.launchedOn(record.lane);
      const target =
        commands[countBefore(commands, (command) => this.correlationOf(command) <= record.correlation)];
      if (target !== undefined && record.eventStream !== record.lane.tid) {
        this.queue.addEdge(this.eventSource(record), target, EdgeReason.explicit);
      }
    }
    return Math.max(0, streamWaitCalls - known.length);
  }

  /** Call after the commands are written. */
  writeHostSyncs(): void {
    const { queue } = this;
    const { hostSyncs, syncRecords, output } = queue.gathered;
    if (hostSyncs.length === 0) return;
    hostSyncs.sort((a, b) => a.startUs - b.startUs);
    const startsUs = hostSyncs.map(({ startUs }) => startUs);
    const recordsByCall = NumberMap.ofIndexes(syncRecords.map(({ correlation }) => correlation));
    const syncsByCall = NumberMap.ofIndexes(hostSyncs.map(({ correlation }) => correlation));

    // For each sync, the last command enqueued since the one before, and the copy that it made itself.
    const latest = new Int32Array(hostSyncs.length + 1).fill(NO_ROW);
    const own = new Int32Array(hostSyncs.length).fill(NO_ROW);
    for (let command = 0, next = 0; command < queue.work.length; command++) {
      const enqueueUs = queue.enqueueUs(command);
      if (Number.isNaN(enqueueUs)) continue;
      if (enqueueUs > startsUs[next] || enqueueUs <= startsUs[next - 1])
        next = countBefore(startsUs, (startUs) => startUs < enqueueUs);
      latest[next] = command;
      const sync = syncsByCall.get(this.correlationOf(command));
      if (sync !== NO_ROW) own[sync] = command;
    }

    let after = NO_ROW;
    for (const [index, sync] of hostSyncs.entries()) {
      after = Math.max(after, latest[index]);
      const record = syncRecords[recordsByCall.get(sync.correlation)];
      if (sync.name === 'clFlush') addFlush(output.writer, sync.span, after);
      else addWait(output.writer, record ? this.targetsOf(sync, record) : [own[index]], sync.span, after);
      output.flushIfFull();
    }
  }

  private targetsOf({ correlation }: HostSync, record: SyncRecord): number[] {
    if (record.name === 'Event Sync') return [this.eventSource(record)];
    const { lanes } = record.lane.process;
    if (record.name === 'Stream Sync') return [this.lastLaunched(record.lane, correlation)];
    return record.name !== 'Context Sync' || lanes.size > MOST_STREAMS
      ? []
      : [...lanes.values()].map((lane) => this.lastLaunched(lane, correlation));
  }

  /** An event is complete when the last command launched on its stream before it was recorded is. */
  private eventSource({ lane, eventStream, eventRecord }: SyncRecord): number {
    const stream = lane.process.lanes.get(eventStream) ?? this.streamsByTid.get(eventStream);
    return stream === undefined ? NO_ROW : this.lastLaunched(stream, eventRecord);
  }

  private lastLaunched(lane: Lane, beforeCorrelation: number): number {
    const commands = this.launchedOn(lane);
    return (
      commands[countBefore(commands, (command) => this.correlationOf(command) < beforeCorrelation) - 1] ??
      NO_ROW
    );
  }

  private launchedOn({ index }: Lane): number[] {
    return (this.launched[index] ??= this.queue.commandsByLane[index]
      .filter((command) => this.correlationOf(command) >= 0)
      .sort((a, b) => this.correlationOf(a) - this.correlationOf(b)));
  }

  private correlationOf(command: number): number {
    return this.queue.gathered.held.correlation[this.queue.work[command]];
  }
}
