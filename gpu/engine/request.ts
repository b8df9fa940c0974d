import { CommandKind, type KindOf } from '../../trace/model/kinds.ts';
import { Access } from '../../trace/rules/hazards.ts';
import type { CommandEvent } from './events.ts';
import type { Kernel } from './handles.ts';

/** The buffer id of an operand that is given by value. */
export const BY_VALUE = 0;
export const NO_EVENTS: readonly CommandEvent[] = [];

/** What each kind of command but a kernel does with its operands. */
const TRANSFER_ACCESSES: Partial<Record<Request['kind'], readonly number[]>> = {
  [CommandKind.upload]: [Access.read, Access.write],
  [CommandKind.copy]: [Access.read, Access.write],
  [CommandKind.clear]: [Access.write],
  [CommandKind.readback]: [Access.read],
  [CommandKind.marker]: [],
};

/** A command as a thread asks for it. One object is filled again for each call, so receivers copy it. */
export class Request {
  kind: KindOf<typeof CommandKind> = CommandKind.marker;
  name = '';
  startUs = 0;
  location = '';
  waits = NO_EVENTS;
  /** A kernel's bindings; or a transfer's source and then its target, as far as it has them. */
  operandCount = 0;
  readonly bufferIds: number[] = [];
  /** Views of the caller's memory, good only during the call. */
  readonly values: (ArrayBufferView | null)[] = [];
  hasValues = false;
  kernel: Kernel | null = null;
  groupsX = 0;
  groupsY = 0;
  groupsZ = 0;
  sourceOffset = 0;
  targetOffset = 0;
  bytes = 0;

  /** For each operand. The list is never changed, so it can be kept. */
  get accesses(): readonly number[] {
    return this.kernel?.accesses ?? TRANSFER_ACCESSES[this.kind]!;
  }

  begin(kind: Request['kind'], name: string): void {
    this.kind = kind;
    this.name = name;
    this.kernel = null;
    this.hasValues = false;
    this.operandCount = this.groupsX = this.groupsY = this.groupsZ = 0;
    this.sourceOffset = this.targetOffset = this.bytes = 0;
  }

  addOperand(bufferId: number, value: ArrayBufferView | null = null): void {
    const operand = this.operandCount++;
    this.bufferIds[operand] = bufferId;
    this.values[operand] = value;
    if (value !== null) this.hasValues = true;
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
