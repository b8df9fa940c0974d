import { UserError } from '../../../trace/model/user-error.ts';
import { CacheCore } from '../../caches/cache-core.ts';
import { describeCache } from '../../caches/cache-description.ts';
import type { Arena } from './arena.ts';
import { BindingKeys, boundBytes } from './binding-keys.ts';
import type { Command } from './command.ts';
import type { DeviceContext } from './device-context.ts';
import type { GroupLayout, Program } from './pipelines.ts';

/** Most kernels have one group, and their commands can then share its list. */
type OneGroup = readonly [GPUBindGroup];
const NO_GROUPS: readonly GPUBindGroup[] = [];

/** Bind groups by layout and memory, so that they outlast the pooled buffers that they were made for. */
export class BindGroups {
  private readonly context: DeviceContext;
  private readonly arena: Arena;
  private readonly keys = new BindingKeys();
  private readonly cache: CacheCore<OneGroup>;

  constructor(context: DeviceContext, arena: Arena) {
    this.context = context;
    this.arena = arena;
    const options = {
      name: 'bind groups',
      capacity: context.facts.settings.bindGroupCacheCapacity,
      holds: 'bindGroups',
    } as const;
    this.cache = new CacheCore(describeCache(options, 'lru', true), context.log);
  }

  /** Sets the command's bind groups. Throws a `UserError` if the device would refuse its dispatch. */
  bind(command: Command, program: Program): void {
    const { groups, provenBytes } = program;
    command.bindGroups = NO_GROUPS;
    for (let index = 0; index < groups.length; index++) {
      const group = groups[index];
      const key = this.keys.keyOf(command, group);
      const entry = this.cache.find(key, command.startUs) ?? this.add(key, command, program, group);
      command.bindGroups = index === 0 ? entry.value : [...command.bindGroups, ...entry.value];
    }
    for (let operand = 0; operand < command.operandCount; operand++) {
      if (boundBytes(command, operand) < provenBytes[operand]) this.prove(command, program);
    }
  }

  clear(): void {
    this.cache.clear();
  }

  private add(key: string, command: Command, { kernel }: Program, group: GroupLayout): { value: OneGroup } {
    const create = (): OneGroup => {
      const entries = kernel.bindings.slice(group.first, group.end).map(({ binding }, index) => {
        const operand = group.first + index;
        const { buffer } = command.buffers[operand]?.allocation!.value ?? this.arena;
        return { binding, resource: { buffer, size: boundBytes(command, operand) } };
      });
      const bindGroup = this.context.device.createBindGroup({ layout: group.layout, entries });
      this.check(command);
      return [bindGroup];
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
