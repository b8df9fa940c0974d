import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { stateOf } from '../attached-state.ts';
import { integerOf } from '../descriptors.ts';
import type { BoundEntry } from './bound-entries.ts';
import type { Device } from './device.ts';
import { Touch } from './footprint.ts';
import type { GroupLayout } from './layouts.ts';
import type { Cached, CacheKey } from './object-cache.ts';
import { MOST_GROUPS, type Pipeline } from './pipeline.ts';
import { addUse, type ResourceUse } from './resource.ts';

const NO_USES: readonly ResourceUse[] = [];

export class BindGroup implements Cached {
  readonly key: CacheKey;
  uses = 0;
  private readonly layout: GroupLayout | undefined;
  private readonly entries: BoundEntry[];
  // A bind group nearly always meets the same shader again, so the last answer is kept.
  private lastTouches: Map<number, number> | undefined;
  private lastUses: readonly ResourceUse[] | undefined;

  constructor(key: CacheKey, layout: GroupLayout | undefined, entries: BoundEntry[]) {
    this.key = key;
    this.layout = layout;
    this.entries = entries;
  }

  /** What a command does to these resources, given what its shaders really do with each binding. */
  resourceUses(
    touches: Map<number, number> | undefined,
    offsets: number[] | undefined,
  ): readonly ResourceUse[] {
    if (this.lastUses !== undefined && touches === this.lastTouches && offsets === undefined)
      return this.lastUses;
    const uses: ResourceUse[] = [];
    for (const { binding, resource, offset, size } of this.entries) {
      const runtimeUse = this.layout?.runtimeUses.get(binding) ?? Use.write;
      if (resource === undefined || runtimeUse === 0) continue;
      const dynamicOffset = offsets?.[this.layout?.dynamicBindings.indexOf(binding) ?? 0] ?? 0;
      // A binding that no shader touches still counts as read.
      const touch = touches?.get(binding) || Touch.read;
      addUse(uses, resource.use(runtimeUse, touch, offset + dynamicOffset, size));
    }
    this.lastTouches = touches;
    this.lastUses = offsets === undefined ? uses : undefined;
    return uses;
  }
}

export type SetBindGroupArguments = [
  index: number,
  group: GPUBindGroup | null,
  offsets?: Iterable<number>,
  firstOffset?: number,
  offsetCount?: number,
];

interface Slot {
  native: GPUBindGroup | null;
  group: BindGroup | undefined;
  offsets: number[] | undefined;
}

/** The pipeline and bind groups that a pass or bundle has set. */
export class BoundState {
  readonly device: Device;
  pipeline: Pipeline | undefined;
  protected nativePipeline: unknown;
  /** Sized for the usual single group: growing an empty array costs more than the rest of a short pass. */
  protected readonly slots: (Slot | undefined)[] = [undefined];

  constructor(device: Device) {
    this.device = device;
  }

  setPipeline(native: unknown): void {
    const { capture, pipelines } = this.device;
    this.nativePipeline = native;
    this.pipeline = stateOf<Pipeline>(native);
    if (this.pipeline !== undefined) pipelines.use(this.pipeline, capture.roughlyNowUs());
  }

  setBindGroup(index: number, native: GPUBindGroup | null, offsets: number[] | undefined): void {
    if (index >= MOST_GROUPS) return;
    const { capture, bindGroups } = this.device;
    const group = stateOf<BindGroup>(native);
    const slot = (this.slots[index] ??= { native, group, offsets });
    slot.native = native;
    slot.group = group;
    slot.offsets = offsets;
    if (group !== undefined) bindGroups.use(group, capture.roughlyNowUs());
  }

  /** The list may be shared, so it must not be changed. */
  protected usesOfGroup(pipeline: Pipeline | undefined, index: number): readonly ResourceUse[] {
    const slot = this.slots[index];
    return slot?.group?.resourceUses(pipeline?.touches[index], slot.offsets) ?? NO_USES;
  }
}

/** A program may change its array after the call. WebAssembly passes a window on its whole heap. */
export function copyOfOffsets(
  offsets?: Iterable<number>,
  first?: number,
  count?: number,
): number[] | undefined {
  if (offsets === undefined) return undefined;
  const start = integerOf(first);
  const given = ArrayBuffer.isView(offsets)
    ? (offsets as Uint32Array).subarray(start, start + integerOf(count, Infinity))
    : offsets;
  const copy: number[] = [];
  for (const offset of given) copy.push(integerOf(offset));
  return copy.length > 0 ? copy : undefined;
}
