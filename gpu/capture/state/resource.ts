import { type KindOf, NO_ROW, ResourceKind } from '../../../trace/model/kinds.ts';
import { Access, ResourceHistory } from '../../../trace/rules/hazards.ts';
import { type BarrierState, FRESH, Use } from '../../../trace/rules/runtime-barriers.ts';
import type { Capture } from '../capture.ts';
import { type Footprint, PartialFootprints, Touch, wholeFootprint } from './footprint.ts';
import type { CacheKey } from './object-cache.ts';

/** A buffer or texture. Its views share it. */
export class Resource extends ResourceHistory implements BarrierState {
  readonly capture: Capture;
  /** NaN for a texture whose format has no known size. */
  readonly bytes: number;
  barrierState: number = FRESH;
  /** The last command for which the device used it, and the last that really read it. */
  lastUse: number = NO_ROW;
  lastRead: number = NO_ROW;
  /** Whether its memory is counted, which ends with `destroy()`. */
  isAllocated = false;
  partial: PartialFootprints | null = null;

  constructor(capture: Capture, kind: KindOf<typeof ResourceKind>, label: unknown, bytes: number) {
    const { resources } = capture.writer;
    const slot = resources.add();
    resources.columns.kind[slot] = kind;
    resources.columns.bytes[slot] = bytes;
    super(resources.firstRow + slot);
    this.capture = capture;
    this.bytes = bytes;
    this.setLabel(label);
  }

  /** It takes effect while the row is unsent, so a label given right after creation does. */
  setLabel(label: unknown): void {
    const { resources } = this.capture.writer;
    const slot = this.resource - resources.firstRow;
    if (slot >= 0) resources.columns.label[slot] = this.capture.text(label);
  }

  setAllocated(isAllocated: boolean, location = 0): void {
    const { capture, bytes } = this;
    if (isAllocated === this.isAllocated || Number.isNaN(bytes)) return;
    this.isAllocated = isAllocated;
    const { allocations } = capture.writer;
    const slot = allocations.add();
    const { columns } = allocations;
    columns.resource[slot] = this.resource;
    columns.timeUs[slot] = capture.nowUs();
    columns.deltaBytes[slot] = isAllocated ? bytes : -bytes;
    columns.location[slot] = location;
    capture.commit();
  }

  /** `runtimeUse` is a `Use`: what the runtime takes the command to do. `touch` is what it really does. */
  use(runtimeUse: number, touch: number, offset = 0, size = Infinity): ResourceUse {
    const isWhole = offset === 0 && !(size < this.bytes);
    const footprint = isWhole
      ? wholeFootprint(touch)
      : (this.partial ??= new PartialFootprints()).of([[offset, Math.min(offset + size, this.bytes), touch]]);
    return new ResourceUse(this, runtimeUse, footprint);
  }
}

/** Buffers of one size and usage, which a pool could hand out in place of each other. */
export interface BufferKey extends CacheKey {
  /** Destroyed and not yet made again. */
  released: number;
}

export class BufferResource extends Resource {
  readonly usage: number;
  readonly key: BufferKey;
  /** Times that it has been given new contents. */
  uses = 0;

  constructor(capture: Capture, { label, size, usage }: GPUBuffer, key: BufferKey) {
    super(capture, ResourceKind.buffer, label, size);
    this.usage = usage;
    this.key = key;
  }
}

/** Everything that one command does to one resource. Immutable, so commands share it. */
export class ResourceUse {
  readonly resource: Resource;
  readonly runtimeUse: number;
  readonly footprint: Footprint;
  /** For the hazard tracker: writes are as declared, and reads as they really are, to give the right reason. */
  readonly access: number;

  constructor(resource: Resource, runtimeUse: number, footprint: Footprint) {
    this.resource = resource;
    this.runtimeUse = runtimeUse;
    this.footprint = footprint;
    this.access =
      (runtimeUse & Use.write ? Access.write : 0) | (footprint.touch & Touch.read ? Access.read : 0);
  }

  /** Both this and another use of the same resource. */
  and(other: ResourceUse): ResourceUse {
    const { resource, footprint } = this;
    const runtimeUse = this.runtimeUse | other.runtimeUse;
    const added = other.footprint.ranges.filter(
      ([start, end, touch]) =>
        !footprint.ranges.some((range) => range[0] <= start && range[1] >= end && (touch & ~range[2]) === 0),
    );
    if (added.length === 0)
      return runtimeUse === this.runtimeUse ? this : new ResourceUse(resource, runtimeUse, footprint);
    resource.partial ??= new PartialFootprints();
    return new ResourceUse(resource, runtimeUse, resource.partial.of([...footprint.ranges, ...added]));
  }
}

/** Adds to a command's short list, which has one entry a resource. */
export function addUse(uses: ResourceUse[], use: ResourceUse): void {
  let index = 0;
  while (index < uses.length && uses[index].resource !== use.resource) index++;
  uses[index] = index < uses.length ? uses[index].and(use) : use;
}
