import { ResourceKind } from '../../../trace/model/kinds.ts';
import { UserError } from '../../../trace/model/user-error.ts';
import { ResourceHistory } from '../../../trace/rules/hazards.ts';
import { nameOf } from '../describe-transfers.ts';
import type { CommandEvent } from '../events.ts';
import type { EngineBuffer } from '../handles.ts';
import { bindableBytes } from '../request.ts';
import type { Allocation, BufferPool } from './buffer-pool.ts';
import type { DeviceLog } from './device-log.ts';

/** The device thread's side of a buffer. Its history starts empty, whoever had its memory before. */
export class BufferState extends ResourceHistory {
  readonly bytes: number;
  readonly boundBytes: number;
  /** Null if the device had no memory for it. */
  allocation: Allocation | null = null;
  /** Why its contents are not to be trusted: there is no memory, or the command that last wrote it failed. */
  error: Error | null = null;
  /** It must read as zeros, and its memory still holds another buffer's data. */
  needsClear = false;
  /** One for the program, and one for each command not yet issued. */
  users = 1;
  writeWave = -1;
  readWave = -1;
  heldWriter: CommandEvent | null = null;
  heldReaders: Set<CommandEvent> | null = null;

  constructor(resource: number, bytes: number) {
    super(resource);
    this.bytes = bytes;
    this.boundBytes = bindableBytes(bytes);
  }
}

/** The live buffers by id. Memory goes back to the pool only when every command on it has been issued. */
export class Buffers {
  /** Released by the program, and kept for commands that are still waiting. */
  lingeringBytes = 0;
  private readonly byId = new Map<number, BufferState>();
  private readonly pool: BufferPool;
  private readonly log: DeviceLog;

  constructor(pool: BufferPool, log: DeviceLog) {
    this.pool = pool;
    this.log = log;
  }

  create(buffer: EngineBuffer, zeroed: boolean, timeUs?: number): void {
    const { writer } = this.log;
    const slot = writer.resources.add();
    const { kind, label, bytes } = writer.resources.columns;
    kind[slot] = ResourceKind.buffer;
    label[slot] = writer.intern(buffer.label);
    bytes[slot] = buffer.bytes;
    const state = new BufferState(writer.resources.firstRow + slot, buffer.bytes);
    this.byId.set(buffer.id, state);
    try {
      state.allocation = this.pool.take(state.boundBytes, state.resource, timeUs);
      state.needsClear = zeroed && state.allocation.value.wasUsed;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      state.error = new UserError(`Cannot use ${nameOf(buffer)}. ${error.message}`);
    }
  }

  find(id: number): BufferState | undefined {
    return this.byId.get(id);
  }

  release(id: number, timeUs?: number): void {
    const state = this.byId.get(id);
    if (state === undefined) return;
    this.byId.delete(id);
    this.lingeringBytes += state.bytes;
    this.letGo(state, timeUs);
  }

  letGo(state: BufferState, timeUs?: number): void {
    if (--state.users > 0) return;
    this.lingeringBytes -= state.bytes;
    if (state.allocation !== null) this.pool.giveBack(state.allocation, timeUs);
  }
}
