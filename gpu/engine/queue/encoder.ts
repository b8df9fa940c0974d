import { CommandFlag, CommandKind } from '../../../trace/model/kinds.ts';
import { canBracketOn } from '../../device/describe-adapter.ts';
import type { GpuTimer } from '../../timing/gpu-timer.ts';
import type { QueryPair } from '../../timing/query-pool.ts';
import { wordAligned } from '../request.ts';
import { type Arena, ARENA_ALIGNMENT } from './arena.ts';
import type { BufferState } from './buffers.ts';
import type { Command } from './command.ts';
import type { DeviceContext } from './device-context.ts';

/** Node frees a pass only when the event loop turns, and each takes about 800 bytes until then. */
const MOST_PASSES_PER_TURN = 262_144;
const inLongTurn = (what: string): string =>
  `To bound memory in a long loop that never let the event loop turn, ${what}. ` +
  'Await engine.ready() every thousand commands or so.';
const TIMED_COARSELY = inLongTurn('later kernels were timed by the pass, and transfers not at all');
const PASSES_KEPT_OPEN = inLongTurn('later barriers ended no pass, and were left to Dawn');
const TRANSFERS_UNTIMED = 'Metal has no timestamps around transfers, so their times are unknown.';

/** Turns commands into WebGPU calls, one command buffer at a time. */
export class Encoder {
  /** Staging memory in the open command buffer. */
  stagedBytes = 0;
  private readonly context: DeviceContext;
  private readonly arena: Arena;
  private readonly timer: GpuTimer | null;
  private readonly timesEachKernel: boolean;
  private readonly timesTransfers: boolean;
  private encoder: GPUCommandEncoder | null = null;
  private pass: GPUComputePassEncoder | null = null;
  private passesThisTurn = 0;
  private hasKeptPassOpen = false;
  private pipelineInPass: GPUComputePipeline | null = null;
  private readonly groupsInPass: (GPUBindGroup | null)[];
  private readonly timed: QueryPair[] = [];
  private readonly doomed: GPUBuffer[] = [];

  constructor(context: DeviceContext, arena: Arena, timer: GpuTimer | null) {
    this.context = context;
    this.arena = arena;
    this.timer = timer;
    this.timesEachKernel = timer !== null && context.facts.settings.timing === 'kernel';
    this.timesTransfers = timer !== null && canBracketOn(context.facts.adapter);
    if (timer !== null && !this.timesTransfers) this.noteLack(TRANSFERS_UNTIMED);
    this.groupsInPass = Array.from({ length: context.facts.limits.maxBindGroups }, () => null);
  }

  hasRoomFor({ values, operandCount }: Command): boolean {
    if (values === null) return true;
    let bytes = 0;
    for (let operand = 0; operand < operandCount; operand++) {
      const value = values[operand];
      if (value !== null) bytes += value.byteLength + ARENA_ALIGNMENT;
    }
    return bytes <= this.arena.freeBytes;
  }

  /** `flags` are the command's barriers. Returns `CommandFlag.startsPass` or 0. */
  encode(command: Command, row: number, flags: number): number {
    if (command.kind === CommandKind.kernel) return this.dispatch(command, row, flags);
    if (command.bytes > 0) this.transfer(command, row, flags);
    return 0;
  }

  /** Stands in for the zeros that WebGPU gives a new buffer. Like those, it is no command of the program's. */
  zero(buffer: BufferState): void {
    this.outsidePass().clearBuffer(memoryOf(buffer), 0, buffer.boundBytes);
  }

  /** WebGPU has no call for a barrier. The nearest thing is the end of a pass, though Dawn orders work within one too. */
  barrier(): void {
    if (this.hasPassesToSpare) this.endPass();
    else if (!this.hasKeptPassOpen && this.pass !== null) {
      this.hasKeptPassOpen = true;
      this.context.log.note({ type: 'lack', topic: 'barriers', message: PASSES_KEPT_OPEN });
    }
  }

  /** Destroying a buffer would spoil the open command buffer, should that use it. */
  destroyWhenSafe(buffer: GPUBuffer): void {
    if (this.encoder === null) buffer.destroy();
    else this.doomed.push(buffer);
  }

  /** Returns the queries of its last timed command. */
  submit(): QueryPair | undefined {
    const { device, log } = this.context;
    const commands = this.outsidePass().finish();
    this.encoder = null;
    this.stagedBytes = 0;
    this.arena.upload(device.queue);
    const submittedUs = log.nowUs();
    device.queue.submit([commands]);
    const timed = this.timed.splice(0);
    for (const pair of timed) this.timer!.submitted(pair, pair.command, pair.flags, submittedUs);
    for (const buffer of this.doomed.splice(0)) buffer.destroy();
    return timed.at(-1);
  }

  private get hasPassesToSpare(): boolean {
    return this.passesThisTurn < MOST_PASSES_PER_TURN;
  }

  private dispatch(command: Command, row: number, flags: number): number {
    const startsPass = this.pass === null || (this.timesEachKernel && this.hasPassesToSpare);
    if (startsPass) this.beginPass(row, flags);
    else if (this.timer !== null) this.timed.at(-1)!.flags |= CommandFlag.timesWholePass;
    const pass = this.pass!;
    const { pipeline, groups, kernel } = command.program!;
    if (pipeline !== this.pipelineInPass) pass.setPipeline((this.pipelineInPass = pipeline));
    for (let index = 0; index < groups.length; index++) {
      const { first, end, dynamicOffsets } = groups[index];
      const bindGroup = command.bindGroups[index];
      if (dynamicOffsets.length > 0) {
        for (let operand = first, uniform = 0; operand < end; operand++) {
          if (kernel.bindings[operand].type !== 'uniform') continue;
          const value = command.values?.[operand] ?? null;
          dynamicOffsets[uniform++] = value === null ? 0 : this.arena.add(value);
        }
        pass.setBindGroup(index, bindGroup, dynamicOffsets);
      } else if (bindGroup !== this.groupsInPass[index]) pass.setBindGroup(index, bindGroup);
      this.groupsInPass[index] = bindGroup;
    }
    const { groupsX, groupsY, groupsZ } = command;
    // Dawn warns on stderr of an empty dispatch, and converts each argument at a cost.
    if (groupsY === 1 && groupsZ === 1 && groupsX > 0) pass.dispatchWorkgroups(groupsX);
    else if (groupsX * groupsY * groupsZ > 0) pass.dispatchWorkgroups(groupsX, groupsY, groupsZ);
    return startsPass ? CommandFlag.startsPass : 0;
  }

  private beginPass(row: number, flags: number): void {
    this.outsidePass();
    this.pass = this.newPass(this.timer === null ? null : this.pairFor(row, flags));
    this.pipelineInPass = null;
    this.groupsInPass.fill(null);
  }

  private newPass(timestampWrites: GPUComputePassTimestampWrites | null): GPUComputePassEncoder {
    if (this.passesThisTurn++ === 0) setImmediate(() => (this.passesThisTurn = 0));
    if (timestampWrites === null) return this.encoder!.beginComputePass();
    if (this.passesThisTurn === MOST_PASSES_PER_TURN) this.noteLack(TIMED_COARSELY);
    return this.encoder!.beginComputePass({ timestampWrites });
  }

  private transfer(command: Command, row: number, flags: number): void {
    const encoder = this.outsidePass();
    if (!this.timesTransfers || !this.hasPassesToSpare) return this.move(command, encoder);
    // Timestamps exist only at pass boundaries, so a transfer is timed between two empty passes.
    const { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex } = this.pairFor(row, flags);
    this.newPass({ querySet, beginningOfPassWriteIndex }).end();
    this.move(command, encoder);
    this.newPass({ querySet, endOfPassWriteIndex }).end();
  }

  private move(command: Command, encoder: GPUCommandEncoder): void {
    const { kind, buffers, sourceOffset, targetOffset, staging } = command;
    const bytes = wordAligned(command.bytes);
    const target = kind === CommandKind.readback ? staging! : memoryOf(buffers[command.operandCount - 1]!);
    if (kind === CommandKind.clear) encoder.clearBuffer(target, targetOffset, bytes);
    else if (kind !== CommandKind.upload) {
      encoder.copyBufferToBuffer(memoryOf(buffers[0]!), sourceOffset, target, targetOffset, bytes);
    } else if (staging === null) {
      const offset = this.arena.add(command.values![0]!);
      encoder.copyBufferToBuffer(this.arena.buffer, offset, target, targetOffset, bytes);
    } else {
      encoder.copyBufferToBuffer(staging, 0, target, targetOffset, bytes);
      this.stagedBytes += bytes;
    }
  }

  private pairFor(row: number, flags: number): QueryPair {
    const pair = this.timer!.take();
    pair.command = row;
    pair.flags = flags;
    this.timed.push(pair);
    return pair;
  }

  private noteLack(message: string): void {
    this.context.log.note({ type: 'lack', topic: 'times', message });
  }

  private endPass(): void {
    this.pass?.end();
    this.pass = null;
  }

  private outsidePass(): GPUCommandEncoder {
    this.endPass();
    return (this.encoder ??= this.context.device.createCommandEncoder());
  }
}

function memoryOf(buffer: BufferState): GPUBuffer {
  return buffer.allocation!.value.buffer;
}
