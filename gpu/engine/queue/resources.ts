import { CommandKind } from '../../../trace/model/kinds.ts';
import { messageOf, UserError } from '../../../trace/model/user-error.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import { bytesOf } from '../describe-transfers.ts';
import type { Kernel } from '../handles.ts';
import { BY_VALUE, type Request, wordAligned } from '../request.ts';
import type { Arena } from './arena.ts';
import { BindGroups } from './bind-groups.ts';
import { BufferPool } from './buffer-pool.ts';
import { Buffers } from './buffers.ts';
import type { Command } from './command.ts';
import type { DeviceContext } from './device-context.ts';
import type { Encoder } from './encoder.ts';
import { Pipelines } from './pipelines.ts';

/** A larger upload gets a staging buffer of its own. */
const LARGEST_ARENA_UPLOAD = 64 * 1024;

/** The device objects that commands use, each kind behind its cache. */
export class Resources {
  readonly pool: BufferPool;
  readonly readbackPool: BufferPool;
  readonly buffers: Buffers;
  readonly pipelines: Pipelines;
  private readonly bindGroups: BindGroups;
  private readonly context: DeviceContext;

  constructor(context: DeviceContext, arena: Arena, encoder: Encoder) {
    const { storage, uniform, copySource, copyTarget, mapRead } = BufferUsage;
    const destroy = (buffer: GPUBuffer): void => encoder.destroyWhenSafe(buffer);
    this.context = context;
    this.pool = new BufferPool(context, 'buffer pool', storage | uniform | copySource | copyTarget, destroy);
    this.readbackPool = new BufferPool(context, 'readback buffers', mapRead | copyTarget, destroy);
    this.buffers = new Buffers(this.pool, context.log);
    this.pipelines = new Pipelines(context);
    this.bindGroups = new BindGroups(context, arena);
  }

  /** Finds and holds the command's buffers. Throws, holding none, if one is gone. */
  attachBuffers(command: Command, { bufferIds, kernel }: Request): void {
    const { buffers, operandCount } = command;
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = bufferIds[operand] === BY_VALUE ? null : this.buffers.find(bufferIds[operand]);
      if (buffer === undefined) {
        const user = kernel
          ? `Binding "${kernel.bindings[operand].name}" of kernel "${kernel.name}"`
          : `The ${command.name}`;
        throw new UserError(`${user} has a buffer that was released, or that belongs to another engine.`);
      }
      buffers[operand] = buffer;
    }
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null) continue;
      buffer.users++;
      if (buffer.allocation === null) command.error ??= buffer.error;
    }
  }

  /** Makes what the command needs on the device. If the device refuses, this command fails and no other. */
  prepare(command: Command, kernel: Kernel | null): void {
    try {
      if (kernel !== null) {
        command.program = this.pipelines.programOf(kernel, command.startUs, command.location);
        this.bindGroups.bind(command, command.program);
      } else if (command.kind === CommandKind.upload && command.bytes > LARGEST_ARENA_UPLOAD)
        this.stage(command);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      command.error = error;
    }
  }

  detachBuffers({ buffers, operandCount }: Command): void {
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer !== null) this.buffers.letGo(buffer);
    }
  }

  releaseIdleMemory(): void {
    this.pool.releaseIdle();
    this.readbackPool.releaseIdle();
  }

  /** Records the removals, so that the next engine's caches are not taken to start full. */
  clear(): void {
    this.releaseIdleMemory();
    this.pipelines.clear();
    this.bindGroups.clear();
  }

  /** `writeBuffer` would overtake the commands already encoded, and could not be timed. */
  private stage(command: Command): void {
    const { device, faults } = this.context;
    let fault: string | null;
    try {
      const usage = BufferUsage.mapWrite | BufferUsage.copySource;
      command.staging = device.createBuffer({
        size: wordAligned(command.bytes),
        usage,
        mappedAtCreation: true,
      });
      new Uint8Array(command.staging.getMappedRange()).set(bytesOf(command.values![0]!));
      command.staging.unmap();
      fault = faults.take();
    } catch (error) {
      fault = faults.take() ?? messageOf(error);
    }
    command.values = null;
    if (fault !== null)
      throw new UserError(`No memory for the ${command.name} of ${command.bytes} bytes: ${fault}`);
  }
}
