import { CommandKind, type KindOf } from '../../trace/model/kinds.ts';
import type { CommandEvent } from './events.ts';
import type { Kernel } from './handles.ts';

/** The buffer id of an operand that is given by value. */
export const BY_VALUE = 0;
export const NO_EVENTS: readonly CommandEvent[] = [];

/** A command as a thread asks for it. One object is filled again for each call, so receivers copy it. */
export class Request {
  kind: KindOf<typeof CommandKind> = CommandKind.marker;
  name = '';
  startUs = 0;
  location = '';
  waits = NO_EVENTS;
  /** A kernel's bindings; or a transfer's source and then its target, as far as it has them. */
  operandCount = 0;
  // These start with room for a usual command. An empty array would grow to 17, and `waves` holds many.
  readonly bufferIds = [0, 0, 0, 0];
  readonly accesses = [0, 0, 0, 0];
  /** Views of the caller's memory, good only during the call. */
  readonly values: (ArrayBufferView | null)[] = [null, null, null, null];
  kernel: Kernel | null = null;
  groupsX = 0;
  groupsY = 0;
  groupsZ = 0;
  sourceOffset = 0;
  targetOffset = 0;
  bytes = 0;

  begin(kind: Request['kind'], name: string): void {
    this.kind = kind;
    this.name = name;
    this.kernel = null;
    this.operandCount = this.groupsX = this.groupsY = this.groupsZ = 0;
    this.sourceOffset = this.targetOffset = this.bytes = 0;
  }

  addOperand(bufferId: number, access: number, value: ArrayBufferView | null = null): void {
    const operand = this.operandCount++;
    this.bufferIds[operand] = bufferId;
    this.accesses[operand] = access;
    this.values[operand] = value;
  }

  /** Lets go of the caller's memory and events. */
  end(): void {
    for (let operand = 0; operand < this.operandCount; operand++) this.values[operand] = null;
    this.waits = NO_EVENTS;
  }
}

/** WebGPU moves and binds whole words. */
export function wordAligned(bytes: number): number {
  return Math.ceil(bytes / 4) * 4;
}

/** WebGPU binds no empty range. */
export function bindableBytes(bytes: number): number {
  return Math.max(4, wordAligned(bytes));
}
