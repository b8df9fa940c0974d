import { CacheEventKind, CommandFlag } from '../../../trace/model/kinds.ts';
import type { TableName } from '../../../trace/model/schema.ts';
import type { Trace } from '../../../trace/model/trace.ts';
import { type Axis, type AxisKind, queuePosition } from './axis.ts';
import { BandBuilder } from './band-builder.ts';
import { type BandKind, OTHER_NAMES } from './band.ts';
import { withRoom } from './with-room.ts';

const MOST_NAME_BANDS = 48;

/** Deals a growing trace's new rows out to the bands of one axis. */
export class BandSet {
  readonly axisKind: AxisKind;
  readonly bands: BandBuilder[] = [];
  private readonly byOwner = new Map<BandKind, Map<number, BandBuilder>>();
  private readonly taken: Partial<Record<TableName, number>> = {};
  /** 1 for each command that is in a band of the `time` axis. */
  private isPlaced = new Uint8Array(0);
  private offsets = new Float64Array(1);
  private liveBytes = 0;

  constructor(axisKind: AxisKind) {
    this.axisKind = axisKind;
  }

  addNewRows(trace: Trace): Axis {
    const { axisKind: kind } = this;
    if (kind === 'summed') this.extendOffsets(trace);
    const extent = { start: 0, end: 0 };
    const axis = { kind, extent, commandCount: trace.commands.count, offsets: this.offsets };
    if (kind === 'time') {
      this.addTimedCommands(trace);
      this.addSpans(trace);
      this.addMisses(trace);
      this.addCounters(trace);
      extent.start = trace.bounds?.startUs ?? 0;
      extent.end = trace.bounds?.endUs ?? 0;
    } else {
      this.addQueuedCommands(trace, axis);
      extent.end = queuePosition(axis, axis.commandCount);
    }
    return axis;
  }

  private band(kind: BandKind, owner: number): BandBuilder {
    let bands = this.byOwner.get(kind);
    if (bands === undefined) this.byOwner.set(kind, (bands = new Map()));
    let band = bands.get(owner);
    if (band === undefined) {
      bands.set(owner, (band = new BandBuilder(kind, owner)));
      this.bands.push(band);
    }
    return band;
  }

  /** The first row that has not been seen, after which all count as seen. */
  private takeNew(trace: Trace, table: TableName): number {
    const first = this.taken[table] ?? 0;
    this.taken[table] = trace[table].count;
    return first;
  }

  private addCommand({ commands }: Trace, row: number, start: number, length: number): void {
    const track = commands.track[row];
    this.band('commands', track).add(row, start, start + length, length);
    if (commands.flags[row] & CommandFlag.barrier) this.band('barriers', track).add(row, start, start, 0);
  }

  private addTimedCommands(trace: Trace): void {
    const { commands, timings } = trace;
    const isPlaced = (this.isPlaced = withRoom(this.isPlaced, commands.count));
    const place = (command: number, startUs: number, durationUs: number): void => {
      if (isPlaced[command] === 1 || Number.isNaN(startUs)) return;
      isPlaced[command] = 1;
      this.addCommand(trace, command, startUs, durationUs || 0);
    };
    for (let row = this.takeNew(trace, 'timings'); row < timings.count; row++) {
      place(timings.command[row], timings.startUs[row], timings.durationUs[row]);
    }
    for (let row = this.takeNew(trace, 'commands'); row < commands.count; row++) {
      const durationUs = commands.durationUs[row];
      // The store may be between writing a late start and its duration. Its row in `timings` will follow.
      if (trace.info.timing === null || !Number.isNaN(durationUs))
        place(row, commands.startUs[row], durationUs);
    }
  }

  private addSpans(trace: Trace): void {
    const { track, startUs, durationUs, count } = trace.spans;
    let band: BandBuilder | undefined;
    for (let row = this.takeNew(trace, 'spans'); row < count; row++) {
      if (Number.isNaN(startUs[row])) continue;
      if (band?.owner !== track[row]) band = this.band('spans', track[row]);
      const length = durationUs[row] || 0;
      band.add(row, startUs[row], startUs[row] + length, length);
    }
  }

  private addMisses(trace: Trace): void {
    const { cache, kind, timeUs, costUs, count } = trace.cacheEvents;
    for (let row = this.takeNew(trace, 'cacheEvents'); row < count; row++) {
      if (kind[row] !== CacheEventKind.miss || Number.isNaN(timeUs[row])) continue;
      const length = Math.max(0, costUs[row] || 0);
      this.band('misses', cache[row]).add(row, timeUs[row], timeUs[row] + length, length);
    }
  }

  private addCounters(trace: Trace): void {
    const { counters, allocations } = trace;
    const addSample = (band: BandKind, owner: number, row: number, timeUs: number, value: number): void => {
      if (!Number.isNaN(timeUs) && Number.isFinite(value))
        this.band(band, owner).add(row, timeUs, timeUs, value);
    };
    for (let row = this.takeNew(trace, 'counters'); row < counters.count; row++) {
      addSample('counter', counters.track[row], row, counters.timeUs[row], counters.value[row]);
    }
    for (let row = this.takeNew(trace, 'allocations'); row < allocations.count; row++) {
      this.liveBytes += allocations.deltaBytes[row] || 0;
      addSample('memory', 0, row, allocations.timeUs[row], this.liveBytes);
    }
  }

  private extendOffsets({ commands }: Trace): void {
    this.offsets = withRoom(this.offsets, commands.count + 1);
    for (let row = this.taken.commands ?? 0; row < commands.count; row++) {
      this.offsets[row + 1] = this.offsets[row] + (commands.durationUs[row] || 0);
    }
  }

  private addQueuedCommands(trace: Trace, axis: Axis): void {
    const { commands, syncs } = trace;
    for (let row = this.takeNew(trace, 'commands'); row < commands.count; row++) {
      const start = queuePosition(axis, row);
      const length = queuePosition(axis, row + 1) - start;
      this.addCommand(trace, row, start, length);
      const named = this.byOwner.get('byName');
      const hasRoom = named === undefined || named.size < MOST_NAME_BANDS || named.has(commands.name[row]);
      this.band('byName', hasRoom ? commands.name[row] : OTHER_NAMES).add(row, start, start + length, length);
    }
    for (let row = this.takeNew(trace, 'syncs'); row < syncs.count; row++) {
      const x = queuePosition(axis, syncs.after[row] + 1);
      // A wait outweighs the flush that comes with it.
      this.band('syncs', 0).add(row, x, x, syncs.kind[row]);
    }
  }
}
