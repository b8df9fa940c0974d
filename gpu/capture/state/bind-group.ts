import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { stateOf } from '../attached-state.ts';
import type { Capture } from '../capture.ts';
import type { BoundEntry } from './bound-entries.ts';
import type { Device } from './device.ts';
import { Touch } from './footprint.ts';
import type { GroupLayout } from './layouts.ts';
import type { Cached, CacheKey } from './object-cache.ts';
import { MOST_GROUPS, type Pipeline } from './pipeline.ts';
import { addUse, type ResourceUse } from './resource.ts';

const HITS_PER_CLOCK_READING = 16;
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

/** The pipeline and bind groups that a pass or bundle has set. */
export class BoundState {
  pipeline: Pipeline | undefined;
  readonly nativeGroups: (GPUBindGroup | null | undefined)[] = [];
  readonly offsets: (number[] | undefined)[] = [];
  private hits = 0;
  private readonly groups: (BindGroup | undefined)[] = [];

  setPipeline({ capture, pipelines }: Device, native: unknown): void {
    this.pipeline = stateOf<Pipeline>(native);
    if (this.pipeline !== undefined) pipelines.use(this.pipeline, this.timeOfHit(capture));
  }

  setBindGroup(
    device: Device,
    index: number,
    native: GPUBindGroup | null,
    offsets?: Iterable<number>,
    firstOffset?: number,
    offsetCount?: number,
  ): void {
    if (!(index < MOST_GROUPS)) return;
    this.nativeGroups[index] = native;
    this.offsets[index] = offsets ? copyOfOffsets(offsets, firstOffset, offsetCount) : undefined;
    const group = (this.groups[index] = stateOf<BindGroup>(native));
    if (group !== undefined) device.bindGroups.use(group, this.timeOfHit(device.capture));
  }

  /** What a dispatch or draw would use now. The list may be shared, so it must not be changed. */
  resourceUses(): readonly ResourceUse[] {
    const { pipeline } = this;
    if (pipeline === undefined) return NO_USES;
    if (pipeline.groups.length === 1) return this.usesOfGroup(pipeline, pipeline.groups[0]);
    const uses: ResourceUse[] = [];
    for (const index of pipeline.groups)
      for (const use of this.usesOfGroup(pipeline, index)) addUse(uses, use);
    return uses;
  }

  /** The clock costs as much as all else in a hit, so neighbours in a pass share a reading. */
  private timeOfHit(capture: Capture): number {
    if (this.hits++ % HITS_PER_CLOCK_READING === 0) {
      capture.nowUs();
      capture.commit();
    }
    return capture.recentUs;
  }

  private usesOfGroup({ touches }: Pipeline, index: number): readonly ResourceUse[] {
    return this.groups[index]?.resourceUses(touches[index], this.offsets[index]) ?? NO_USES;
  }
}

/** A program may change its array after the call. WebAssembly passes a window on its whole heap. */
function copyOfOffsets(offsets: Iterable<number>, first?: number, count?: number): number[] | undefined {
  const isWindow = first !== undefined && count !== undefined && ArrayBuffer.isView(offsets);
  const copy: number[] = [];
  for (const offset of isWindow ? (offsets as Uint32Array).subarray(first, first + count) : offsets) {
    copy.push(Number(offset));
  }
  return copy.length > 0 ? copy : undefined;
}
