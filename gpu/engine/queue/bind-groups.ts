import { UserError } from '../../../trace/model/user-error.ts';
import { CacheCore } from '../../caches/cache-core.ts';
import { type Arena, valueBytes } from './arena.ts';
import type { Command } from './command.ts';
import type { DeviceContext } from './device-context.ts';
import type { GroupLayout, Program } from './pipelines.ts';

let lastArenaId = 0;

/** Bind groups by layout and memory, so that they outlast the pooled buffers that they were made for. */
export class BindGroups {
  private readonly context: DeviceContext;
  private readonly arena: Arena;
  private readonly valueKey = ` value${++lastArenaId}:`;
  private readonly cache: CacheCore<GPUBindGroup>;

  constructor(context: DeviceContext, arena: Arena) {
    this.context = context;
    this.arena = arena;
    const { bindGroupCacheCapacity: capacity } = context.facts.settings;
    this.cache = new CacheCore(
      {
        name: 'bind groups',
        capacity: Number.isFinite(capacity) ? capacity : 'unbounded',
        policy: 'lru',
        perThread: false,
        holds: 'bindGroups',
      },
      context.log,
    );
  }

  /** Sets the command's bind groups. Throws a `UserError` if the device would refuse its dispatch. */
  bind(command: Command, program: Program): void {
    const { groups, provenBytes } = program;
    let isProven = true;
    for (let index = 0; index < groups.length; index++) {
      const group = groups[index];
      let key = group.key;
      for (let operand = group.first; operand < group.end; operand++) {
        const buffer = command.buffers[operand];
        const bytes = boundBytes(command, operand);
        key +=
          buffer === null
            ? this.valueKey + bytes
            : (buffer.bindingKey ??= ` ${buffer.allocation!.value.id}:${bytes}`);
        if (bytes < provenBytes[operand]) isProven = false;
      }
      const entry = this.cache.find(key, command.startUs) ?? this.add(key, command, program, group);
      command.bindGroups[index] = entry.value;
    }
    if (!isProven) this.prove(command, program);
  }

  clear(): void {
    this.cache.clear();
  }

  private add(
    key: string,
    command: Command,
    { kernel }: Program,
    group: GroupLayout,
  ): { value: GPUBindGroup } {
    const create = (): GPUBindGroup => {
      const entries = kernel.bindings.slice(group.first, group.end).map(({ binding }, index) => {
        const operand = group.first + index;
        const { buffer } = command.buffers[operand]?.allocation!.value ?? this.arena;
        return { binding, resource: { buffer, size: boundBytes(command, operand) } };
      });
      const bindGroup = this.context.device.createBindGroup({ layout: group.layout, entries });
      this.check(command);
      return bindGroup;
    };
    return this.cache.addCreated(key, create, command.location);
  }

  /** A binding too small for its type shows only at the dispatch, so new sizes are tried on an encoder apart. */
  private prove(command: Command, { pipeline, groups, provenBytes }: Program): void {
    const encoder = this.context.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    groups.forEach((group, index) =>
      pass.setBindGroup(index, command.bindGroups[index], group.dynamicOffsets.fill(0)),
    );
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.finish();
    this.check(command);
    provenBytes.forEach(
      (bytes, operand) => (provenBytes[operand] = Math.min(bytes, boundBytes(command, operand))),
    );
  }

  private check({ name }: Command): void {
    const fault = this.context.faults.take();
    if (fault !== null) throw new UserError(`Kernel "${name}" cannot run with these bindings: ${fault}`);
  }
}

function boundBytes({ buffers, values }: Command, operand: number): number {
  return buffers[operand]?.boundBytes ?? valueBytes(values[operand]!);
}
