import { CommandFlag, NO_ROW } from '../../../trace/model/kinds.ts';
import type { AdapterInfo } from '../../../trace/model/notes.ts';
import { type AvoidableJudge, HazardTracker } from '../../../trace/rules/hazards.ts';
import {
  type BarrierRule,
  HOST_WRITTEN,
  runtimeBarrierRule,
  Use,
} from '../../../trace/rules/runtime-barriers.ts';
import type { Capture } from '../capture.ts';
import type { Command } from './command.ts';
import { avoidability, footprintTagged, Touch, wholeFootprint } from './footprint.ts';
import type { ObjectCache } from './object-cache.ts';
import { type BufferKey, BufferResource, type Resource, type ResourceUse } from './resource.ts';

const FILLS_WHOLE = wholeFootprint(Touch.write | Touch.fill);

const judge: AvoidableJudge = (_, earlierTag, laterTag, history, earlierCommand) => {
  const { partial, lastRead } = history as Resource;
  const earlier = footprintTagged(earlierTag, partial);
  return avoidability(earlier, footprintTagged(laterTag, partial), lastRead > earlierCommand);
};

/** One queue's commands in order, with their dependencies and modelled barriers. */
export class CommandLog {
  lastCommand: number = NO_ROW;
  /** The last command that the program has seen finish. */
  lastFinished: number = NO_ROW;
  /** Submits so far. An upload travels with the next one. */
  submitCount = 0;
  private readonly capture: Capture;
  private readonly track: number;
  private readonly buffers: ObjectCache<BufferKey>;
  private readonly hazards = new HazardTracker(judge);
  private readonly barrierRule: BarrierRule;
  private readonly isMemoryHostVisible: boolean;

  constructor(capture: Capture, track: number, adapter: AdapterInfo, buffers: ObjectCache<BufferKey>) {
    this.capture = capture;
    this.track = track;
    this.buffers = buffers;
    this.barrierRule = runtimeBarrierRule(adapter.backend) ?? ((): boolean => false);
    // Integrated GPUs have such memory too, but WebGPU does not tell them apart.
    this.isMemoryHostVisible = adapter.backend === 'vulkan' && adapter.software;
  }

  /** Writes the command and its edges, and returns its row. `launch` is the span of the call that enqueued it. */
  append(command: Command, enqueueUs: number, launch: number): number {
    const { writer, recorder, thread } = this.capture;
    const slot = writer.commands.add();
    const row = writer.commands.firstRow + slot;
    // A rejected command never ran, so it neither waits nor is waited for.
    const hasBarrier = (command.flags & CommandFlag.failed) === 0 && this.trackUses(command, row);
    if (hasBarrier) {
      command.flags |= CommandFlag.barrier;
      // So that the timer leaves out its wait for the work before it.
      command.timingFlags |= CommandFlag.runtimeBarrier;
    }
    const { columns } = writer.commands;
    columns.track[slot] = this.track;
    columns.kind[slot] = command.kind;
    columns.name[slot] = command.name;
    columns.detail[slot] = command.detail;
    columns.location[slot] = command.location;
    columns.flags[slot] = command.flags;
    columns.stamp[slot] = recorder.lastStamp += hasBarrier ? 2 : 1;
    columns.thread[slot] = thread;
    columns.enqueueUs[slot] = enqueueUs;
    columns.launch[slot] = launch;
    columns.program[slot] = command.program;
    columns.groupsX[slot] = command.groupsX;
    columns.groupsY[slot] = command.groupsY;
    columns.groupsZ[slot] = command.groupsZ;
    if (command.bytes !== undefined) columns.bytes[slot] = command.bytes;
    return (this.lastCommand = row);
  }

  /** Returns whether the runtime puts a barrier before the command. */
  private trackUses(command: Command, row: number): boolean {
    const { uses } = command;
    const { hazards } = this;
    const isOnDevice = !(command.mayBypassQueue && this.writeOnHost(uses[0].resource));
    let hasBarrier = command.checkedBuffers !== undefined && this.checkIndirect(command.checkedBuffers);
    for (let index = 0; index < uses.length; index++) {
      const use = uses[index];
      const { resource, footprint } = use;
      hazards.use(resource, use.access, footprint.tag);
      if (isOnDevice) {
        if (use.views.length > 0 ? this.useTexture(use) : this.useBuffer(use)) hasBarrier = true;
        resource.lastUse = row;
      }
      if (footprint.touch & Touch.read) resource.lastRead = row;
      else if (resource instanceof BufferResource) this.buffers.use(resource, this.capture.recentUs);
    }
    hazards.finish(row, this.capture.writer.edges);
    return hasBarrier;
  }

  private useBuffer({ resource, runtimeUse, footprint }: ResourceUse): boolean {
    // A new buffer is not cleared first when its first use fills it.
    if (resource.lastUse === NO_ROW && footprint === FILLS_WHOLE) resource.barrierState = HOST_WRITTEN;
    return runtimeUse !== 0 && this.barrierRule(resource, runtimeUse, this.submitCount);
  }

  private useTexture({ views }: ResourceUse): boolean {
    for (const { subresources, runtimeUse } of views) {
      for (const subresource of subresources) subresource.pendingUse |= runtimeUse;
    }
    let hasBarrier = false;
    for (const { subresources } of views) {
      for (const subresource of subresources) {
        const { pendingUse } = subresource;
        subresource.pendingUse = 0;
        if (pendingUse !== 0 && this.barrierRule(subresource, pendingUse, this.submitCount))
          hasBarrier = true;
      }
    }
    return hasBarrier;
  }

  /** Dawn skips the queue to write idle memory that the host can reach and that the device never wrote. */
  private writeOnHost(buffer: Resource): boolean {
    if (!this.isMemoryHostVisible) return false;
    if (buffer.lastUse === NO_ROW) buffer.barrierState = HOST_WRITTEN;
    return (buffer.barrierState & Use.write) === 0 && buffer.lastUse <= this.lastFinished;
  }

  /** Dawn checks indirect arguments in a dispatch of its own, which binds them writable and fills a scratch buffer. */
  private checkIndirect(buffers: Iterable<Resource>): boolean {
    for (const buffer of buffers) this.barrierRule(buffer, Use.write, this.submitCount);
    return this.barrierRule({ barrierState: Use.write }, Use.indirect);
  }
}
