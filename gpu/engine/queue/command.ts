import { CommandKind, NO_ROW } from '../../../trace/model/kinds.ts';
import { bytesOf } from '../describe-transfers.ts';
import type { CommandEvent } from '../events.ts';
import { NO_EVENTS, type Request } from '../request.ts';
import type { BufferState } from './buffers.ts';
import type { Program } from './pipelines.ts';

/** As many as `waves` holds at once. */
export const MOST_POOLED_COMMANDS = 65_536;

/**
 * A request from when the queue accepts it until it is issued. `waves` holds thousands and is as quick as they
 * are small, so a command has only one list of its own unless it needs more.
 */
export class Command {
  kind: Request['kind'] = CommandKind.marker;
  event!: CommandEvent;
  waits = NO_EVENTS;
  operandCount = 0;
  /** For each operand; null for one given by value. */
  readonly buffers: (BufferState | null)[] = [null, null, null, null];
  accesses: readonly number[] = [];
  /** For each operand, if any is given by value. They are the caller's memory until `copyValues`. */
  values: readonly (ArrayBufferView | null)[] | null = null;
  /** The data that it holds, once it has its own copy of its values. */
  copiedBytes = -1;
  program: Program | null = null;
  bindGroups: readonly GPUBindGroup[] = [];
  groupsX = 0;
  groupsY = 0;
  groupsZ = 0;
  /** Set when it cannot run. It still takes its place in the queue, and in the log. */
  error: Error | null = null;
  /** Held events that it still waits for. */
  blockers = 0;
  name = '';
  startUs = 0;
  location = '';
  thread: number = NO_ROW;
  launch: number = NO_ROW;
  sourceOffset = 0;
  targetOffset = 0;
  bytes = 0;
  /** Where a readback goes, or where a large upload waits. */
  staging: GPUBuffer | null = null;

  takeOver(request: Request): void {
    this.kind = request.kind;
    this.waits = request.waits;
    this.operandCount = request.operandCount;
    this.accesses = request.accesses;
    this.values = request.hasValues ? request.values : null;
    this.copiedBytes = -1;
    this.groupsX = request.groupsX;
    this.groupsY = request.groupsY;
    this.groupsZ = request.groupsZ;
    this.name = request.name;
    this.startUs = request.startUs;
    this.location = request.location;
    this.sourceOffset = request.sourceOffset;
    this.targetOffset = request.targetOffset;
    this.bytes = request.bytes;
  }

  /** For a command that will outlive its call. */
  copyValues(): void {
    if (this.copiedBytes >= 0) return;
    this.copiedBytes = this.staging === null ? 0 : this.bytes;
    if (this.values === null) return;
    this.values = this.values.slice(0, this.operandCount).map((value) => value && bytesOf(value).slice());
    for (const value of this.values) this.copiedBytes += value?.byteLength ?? 0;
  }

  /** A transfer that replaces all of its target, so that nothing of the old contents matters. */
  fills(target: BufferState): boolean {
    return this.kind !== CommandKind.kernel && this.bytes === target.bytes;
  }

  end(): void {
    for (let operand = 0; operand < this.operandCount; operand++) this.buffers[operand] = null;
    this.waits = NO_EVENTS;
    this.values = this.program = this.staging = this.error = null;
  }
}

/**
 * Commands come and go a million times a second, so their records are used again once all are back. They go out
 * in the same order each time, whatever order `waves` issued them in, so that memory is walked from end to end.
 */
export class CommandPool {
  private readonly records: Command[] = [];
  private next = 0;
  private outstanding = 0;

  take(): Command {
    this.outstanding++;
    return this.next < MOST_POOLED_COMMANDS ? (this.records[this.next++] ??= new Command()) : new Command();
  }

  giveBack(command: Command): void {
    command.end();
    if (--this.outstanding === 0) this.next = 0;
  }
}
