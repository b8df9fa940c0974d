import { CommandKind, NO_ROW } from '../../../trace/model/kinds.ts';
import { bytesOf } from '../describe-transfers.ts';
import type { CommandEvent } from '../events.ts';
import { Request } from '../request.ts';
import type { BufferState } from './buffers.ts';
import type { Program } from './pipelines.ts';

/** As many as `waves` holds at once. */
export const MOST_POOLED_COMMANDS = 65_536;

/** A request from when the queue accepts it until it is issued. */
export class Command extends Request {
  event!: CommandEvent;
  /** For each operand; null for one given by value. */
  readonly buffers: (BufferState | null)[] = [null, null, null, null];
  program: Program | null = null;
  readonly bindGroups: (GPUBindGroup | null)[] = [null];
  /** Where a readback goes, or where a large upload waits. */
  staging: GPUBuffer | null = null;
  /** Set when it cannot run. It still takes its place in the queue, and in the log. */
  error: Error | null = null;
  thread: number = NO_ROW;
  launch: number = NO_ROW;
  /** Held events that it still waits for. */
  blockers = 0;
  /** The data that it holds, once it has its own copy of its values. */
  copiedBytes = -1;

  takeOver(request: Request): void {
    this.begin(request.kind, request.name);
    for (let operand = 0; operand < request.operandCount; operand++) {
      this.addOperand(request.bufferIds[operand], request.accesses[operand], request.values[operand]);
    }
    this.startUs = request.startUs;
    this.location = request.location;
    this.waits = request.waits;
    this.groupsX = request.groupsX;
    this.groupsY = request.groupsY;
    this.groupsZ = request.groupsZ;
    this.sourceOffset = request.sourceOffset;
    this.targetOffset = request.targetOffset;
    this.bytes = request.bytes;
    this.copiedBytes = -1;
  }

  /** For a command that will outlive its call. */
  copyValues(): void {
    if (this.copiedBytes >= 0) return;
    this.copiedBytes = this.staging === null ? 0 : this.bytes;
    for (let operand = 0; operand < this.operandCount; operand++) {
      const value = this.values[operand];
      if (value === null) continue;
      this.values[operand] = bytesOf(value).slice();
      this.copiedBytes += value.byteLength;
    }
  }

  /** A transfer that replaces all of its target, so that nothing of the old contents matters. */
  fills(target: BufferState): boolean {
    return this.kind !== CommandKind.kernel && this.bytes === target.bytes;
  }

  override end(): void {
    super.end();
    for (let operand = 0; operand < this.operandCount; operand++) this.buffers[operand] = null;
    this.program = this.staging = this.error = null;
  }
}

/** Commands come and go a million times a second, so their records are used again. */
export class CommandPool {
  private readonly spare: Command[] = [];

  take(): Command {
    return this.spare.pop() ?? new Command();
  }

  giveBack(command: Command): void {
    command.end();
    if (this.spare.length < MOST_POOLED_COMMANDS) this.spare.push(command);
  }
}
