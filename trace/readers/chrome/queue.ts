import { EdgeReason, NO_ROW, TrackKind } from '../../model/kinds.ts';
import { addEdge } from '../dependencies.ts';
import { NumberMap } from '../number-map.ts';
import type { Gathered } from './gathered.ts';
import { Rows } from './rows.ts';
import type { Selection } from './select-work.ts';

class Edges extends Rows {
  from = new Int32Array(0);
  to = new Int32Array(0);
  reason = new Uint8Array(0);
}

/** The trace's commands before they are written. A command's number is its place in `work`. */
export class Queue {
  readonly gathered: Gathered;
  /** Held rows. */
  readonly work: number[];
  /** By command, its row in `gathered.launches`. */
  readonly launches: Int32Array;
  readonly launchesByCorrelation: NumberMap;
  /** The commands are operators on the CPU. */
  readonly isStandIn: boolean;
  private readonly isStream: boolean[];
  private readonly edges = new Edges();
  private byLane: number[][] | undefined;

  constructor(gathered: Gathered, { work, isStream, isStandIn }: Selection) {
    this.gathered = gathered;
    this.work = work;
    this.isStream = isStream;
    this.isStandIn = isStandIn;
    this.launches = new Int32Array(work.length);
    const { held, launches } = gathered;
    this.launchesByCorrelation = NumberMap.ofIndexes(launches.correlation, launches.count);
    for (let command = 0; command < work.length; command++) {
      this.launches[command] = this.launchesByCorrelation.get(held.correlation[work[command]]);
    }
  }

  /** By lane index, the commands on it. */
  get commandsByLane(): number[][] {
    if (this.byLane !== undefined) return this.byLane;
    const { held, lanes } = this.gathered;
    const byLane = (this.byLane = lanes.all.map((): number[] => []));
    this.work.forEach((row, command) => byLane[held.lane[row]].push(command));
    return byLane;
  }

  get hasEdges(): boolean {
    return this.edges.count > 0 || this.isStream.includes(true);
  }

  /** NaN when unknown. */
  enqueueUs(command: number): number {
    const { launches, queuedUs, held } = this.gathered;
    const launch = this.launches[command];
    return launch === NO_ROW
      ? (queuedUs.get(held.correlation[this.work[command]]) ?? NaN)
      : launches.startUs[launch];
  }

  /** False, with nothing added, unless both are commands and `from` is the earlier. */
  addEdge(from: number, to: number, reason: number): boolean {
    if (from === NO_ROW || from >= to) return false;
    const row = this.edges.add();
    this.edges.from[row] = from;
    this.edges.to[row] = to;
    this.edges.reason[row] = reason;
    return true;
  }

  /** Copies a command's times and launch to a pending row of the writer. */
  setTimes(command: number, slot: number): void {
    const { held, launches, output } = this.gathered;
    const { columns } = output.writer.commands;
    const launch = this.launches[command];
    columns.startUs[slot] = held.startUs[this.work[command]];
    columns.durationUs[slot] = held.durationUs[this.work[command]];
    columns.enqueueUs[slot] = this.enqueueUs(command);
    if (launch === NO_ROW) return;
    columns.launch[slot] = launches.span[launch];
    columns.thread[slot] = launches.track[launch];
  }

  write(): void {
    const { lanes, held, output } = this.gathered;
    const isUsed = new Uint8Array(lanes.all.length);
    for (const row of this.work) isUsed[held.lane[row]] = 1;
    lanes.addQueues(lanes.all.filter(({ index }) => isUsed[index] === 1));

    const { from, to, reason } = this.edges;
    const order = this.edges.all().sort((a, b) => to[a] - to[b] || from[a] - from[b]);
    const latestByLane = new Int32Array(lanes.all.length).fill(NO_ROW);
    for (let command = 0, next = 0; command < this.work.length; command++) {
      this.writeCommand(command);
      const lane = held.lane[this.work[command]];
      let neighbour = this.isStream[lane] ? latestByLane[lane] : NO_ROW;
      latestByLane[lane] = command;
      for (let previous = NO_ROW; next < order.length && to[order[next]] === command; next++) {
        const edge = order[next];
        if (from[edge] !== previous) addEdge(output.writer, from[edge], command, reason[edge]);
        previous = from[edge];
        if (previous === neighbour) neighbour = NO_ROW;
      }
      if (neighbour !== NO_ROW) addEdge(output.writer, neighbour, command, EdgeReason.streamOrder);
      output.flushIfFull();
    }
  }

  private writeCommand(command: number): void {
    const { held, lanes, output } = this.gathered;
    const row = this.work[command];
    const slot = output.writer.commands.add();
    const { columns } = output.writer.commands;
    columns.track[slot] = lanes.track(lanes.all[held.lane[row]], TrackKind.queue);
    columns.name[slot] = held.name[row];
    columns.kind[slot] = held.commandKind[row];
    columns.flags[slot] = held.flags[row];
    columns.textOffset[slot] = held.textOffset[row];
    columns.bytes[slot] = held.bytes[row];
    columns.program[slot] = held.program[row];
    columns.groupsX[slot] = held.groupsX[row];
    columns.groupsY[slot] = held.groupsY[row];
    columns.groupsZ[slot] = held.groupsZ[row];
    this.setTimes(command, slot);
  }
}
