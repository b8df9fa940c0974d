import { CommandFlag, CommandKind, NO_ROW, TrackKind } from '../../../trace/model/kinds.ts';
import { Access, HazardTracker } from '../../../trace/rules/hazards.ts';
import { type BarrierRule, FRESH, runtimeBarrierRule, Use } from '../../../trace/rules/runtime-barriers.ts';
import { StampRule } from '../../../trace/rules/stamp-rule.ts';
import { outcomeOf } from '../events.ts';
import type { Arena } from './arena.ts';
import type { Command } from './command.ts';
import type { DeviceContext } from './device-context.ts';
import type { Encoder } from './encoder.ts';
import type { Submissions } from './submissions.ts';

const TRANSFER_WRITE = Use.write | Use.copyTarget;

/**
 * Gives each command its place on the queue: its edges, barrier, stamp, encoding and row.
 * Any order that respects the dependencies finds the same edges, so they are found here, where rows are known.
 */
export class Issuer {
  barriers = 0;
  private readonly context: DeviceContext;
  private readonly arena: Arena;
  private readonly encoder: Encoder;
  private readonly submissions: Submissions;
  private readonly hazards = new HazardTracker();
  /** Null in order: there each command carries its wait list instead. */
  private readonly stampRule: StampRule | null;
  private readonly runtimeRule: BarrierRule | null;
  private readonly track: number;

  constructor(context: DeviceContext, arena: Arena, encoder: Encoder, submissions: Submissions) {
    const { settings, adapter } = context.facts;
    this.context = context;
    this.arena = arena;
    this.encoder = encoder;
    this.submissions = submissions;
    this.stampRule = settings.order === 'in-order' ? null : new StampRule();
    this.runtimeRule = runtimeBarrierRule(adapter.backend);
    this.track = context.log.writer.addTrack(TrackKind.queue, `Queue (${settings.order})`, adapter.name);
  }

  issue(command: Command): void {
    const { log } = this.context;
    const { encoder, submissions } = this;
    if (!encoder.hasRoomFor(command)) submissions.submit();
    const row = log.writer.commands.count;
    const latestDependency = this.writeEdges(command, row);
    let flags = 0;
    if (this.stampRule?.needsBarrier(row, latestDependency)) {
      this.barriers++;
      log.recorder.lastStamp++;
      encoder.barrier();
      flags = CommandFlag.barrier;
    }
    const error = (command.error ??= inheritedError(command));
    this.updateBuffers(command);
    flags |= error === null ? this.modelRuntimeBarrier(command) : CommandFlag.failed;
    if (error === null) flags |= encoder.encode(command, row, flags);
    if (command.kind === CommandKind.upload && command.staging !== null)
      encoder.destroyWhenSafe(command.staging);

    this.writeRow(command, flags);
    command.event.row = log.lastCommand = row;
    command.event.outcome = error === null ? submissions.open : outcomeOf(error);
    if (error === null) submissions.join();
  }

  private writeEdges({ buffers, accesses, operandCount, waits }: Command, row: number): number {
    const { hazards } = this;
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer !== null) hazards.use(buffer, accesses[operand]);
    }
    for (let index = 0; index < waits.length; index++) {
      if (waits[index].row !== NO_ROW) hazards.after(waits[index].row);
    }
    return hazards.finish(row, this.context.log.writer.edges);
  }

  private updateBuffers(command: Command): void {
    const { buffers, accesses, error } = command;
    for (let operand = 0; operand < command.operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null || buffer.allocation === null) continue;
      const isWritten = (accesses[operand] & Access.write) !== 0;
      if (error !== null) {
        if (isWritten) buffer.error = error;
        continue;
      }
      const memory = buffer.allocation.value;
      const isFilled = isWritten && command.fills(buffer);
      // Even an empty buffer binds as one word.
      if (buffer.needsClear && !(isFilled && buffer.bytes > 0)) {
        this.encoder.zero(buffer);
        this.runtimeRule?.(memory, TRANSFER_WRITE, this.submissions.submitCount);
      }
      buffer.needsClear = false;
      memory.wasUsed = true;
      if (isFilled || (isWritten && command.kind === CommandKind.kernel)) buffer.error = null;
    }
  }

  /** The runtime sees memory and declared access, so it adds barriers that no dependency asks for. */
  private modelRuntimeBarrier({ program, buffers, accesses, values, operandCount, kind }: Command): number {
    const rule = this.runtimeRule;
    if (rule === null) return 0;
    const { submitCount } = this.submissions;
    // A readback also writes its staging buffer.
    let hasBarrier =
      kind === CommandKind.readback && rule({ barrierState: FRESH, isMappable: true }, TRANSFER_WRITE);
    for (let operand = 0; operand < operandCount; operand++) {
      const memory = buffers[operand]?.allocation!.value ?? (values === null ? undefined : this.arena);
      const transferUse = accesses[operand] === Access.write ? TRANSFER_WRITE : Use.copySource;
      const use = program === null ? transferUse : program.uses[operand];
      if (memory !== undefined && rule(memory, use, submitCount)) hasBarrier = true;
    }
    return hasBarrier ? CommandFlag.runtimeBarrier : 0;
  }

  private writeRow(command: Command, flags: number): void {
    const { writer, recorder } = this.context.log;
    const slot = writer.commands.add();
    const { columns } = writer.commands;
    columns.track[slot] = this.track;
    columns.name[slot] = writer.intern(command.name);
    columns.location[slot] = writer.intern(command.location);
    columns.kind[slot] = command.kind;
    columns.flags[slot] = flags;
    columns.stamp[slot] = ++recorder.lastStamp;
    columns.thread[slot] = command.thread;
    columns.enqueueUs[slot] = command.startUs;
    columns.launch[slot] = command.launch;
    if (command.kind === CommandKind.kernel) {
      columns.program[slot] = command.program?.row ?? NO_ROW;
      columns.groupsX[slot] = command.groupsX;
      columns.groupsY[slot] = command.groupsY;
      columns.groupsZ[slot] = command.groupsZ;
    } else if (command.kind !== CommandKind.marker) columns.bytes[slot] = command.bytes;
  }
}

/** A command that would read what a failed one should have made fails too, with the same error. */
function inheritedError({ buffers, accesses, operandCount, waits }: Command): Error | null {
  for (let operand = 0; operand < operandCount; operand++) {
    const error = buffers[operand]?.error;
    if (error && accesses[operand] & Access.read) return error;
  }
  for (let index = 0; index < waits.length; index++) {
    const error = waits[index].outcome?.error;
    if (error) return error;
  }
  return null;
}
