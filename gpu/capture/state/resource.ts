import { type KindOf, NO_ROW, ResourceKind } from '../../../trace/model/kinds.ts';
import { Access, ResourceHistory } from '../../../trace/rules/hazards.ts';
import { type BarrierState, FRESH, Use } from '../../../trace/rules/runtime-barriers.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import type { Capture } from '../capture.ts';
import { type Footprint, PartialFootprints, Touch, wholeFootprint } from './footprint.ts';
import type { CacheKey } from './object-cache.ts';

/** One mip level of one layer of a texture. */
export interface Subresource extends BarrierState {
  /** The uses of the command being logged, which may reach it through several views. */
  pendingUse: number;
}

interface ViewUse {
  readonly subresources: readonly Subresource[];
  readonly runtimeUse: number;
}

const NO_VIEWS: readonly ViewUse[] = [];

/** A buffer, a texture or a view. */
export type Usable = Pick<Resource, 'use'>;

/** A buffer or texture. */
export class Resource extends ResourceHistory implements BarrierState {
  readonly capture: Capture;
  /** NaN for a texture whose format has no known size. */
  readonly bytes: number;
  barrierState: number = FRESH;
  barrierSubmit: number | undefined = undefined;
  isMappable = false;
  /** The last command for which the device used it, and the last that really read it. */
  lastUse: number = NO_ROW;
  lastRead: number = NO_ROW;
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
    this.isMappable = (usage & (BufferUsage.mapRead | BufferUsage.mapWrite)) !== 0;
    this.key = key;
  }
}

/** Everything that one command does to one resource. Immutable, so commands share it. */
export class ResourceUse {
  readonly resource: Resource;
  readonly runtimeUse: number;
  readonly footprint: Footprint;
  /** For a texture, `runtimeUse` level by level and layer by layer. */
  readonly views: readonly ViewUse[];
  /** For the hazard tracker: writes are as declared, and reads as they really are, to give the right reason. */
  readonly access: number;

  constructor(resource: Resource, runtimeUse: number, footprint: Footprint, views = NO_VIEWS) {
    this.resource = resource;
    this.runtimeUse = runtimeUse;
    this.footprint = footprint;
    this.views = views;
    this.access =
      (runtimeUse & Use.write ? Access.write : 0) | (footprint.touch & Touch.read ? Access.read : 0);
  }

  /** Both this and another use of the same resource. */
  and(other: ResourceUse): ResourceUse {
    const runtimeUse = this.runtimeUse | other.runtimeUse;
    const footprint = this.footprintWith(other.footprint);
    const addedViews = other.views.filter(
      (added) =>
        !this.views.some(
          (view) => view.subresources === added.subresources && view.runtimeUse === added.runtimeUse,
        ),
    );
    if (runtimeUse === this.runtimeUse && footprint === this.footprint && addedViews.length === 0)
      return this;
    return new ResourceUse(this.resource, runtimeUse, footprint, this.views.concat(addedViews));
  }

  private footprintWith(other: Footprint): Footprint {
    const { resource, footprint } = this;
    if (other === footprint) return footprint;
    const added = other.ranges.filter(
      ([start, end, touch]) =>
        !footprint.ranges.some((range) => range[0] <= start && range[1] >= end && (touch & ~range[2]) === 0),
    );
    if (added.length === 0) return footprint;
    return (resource.partial ??= new PartialFootprints()).of([...footprint.ranges, ...added]);
  }
}

/** Adds to a command's short list, which has one entry a resource. */
export function addUse(uses: ResourceUse[], use: ResourceUse): void {
  let index = 0;
  while (index < uses.length && uses[index].resource !== use.resource) index++;
  uses[index] = index < uses.length ? uses[index].and(use) : use;
}
