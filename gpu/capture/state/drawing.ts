import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { stateOf } from '../attached-state.ts';
import { BoundState } from './bind-group.ts';
import { Touch } from './footprint.ts';
import type { Pipeline } from './pipeline.ts';
import type { Resource, ResourceUse, Usable } from './resource.ts';

/** What a render pass or bundle has drawn, and with which resources. */
export class Drawing extends BoundState {
  readonly uses = new Map<Resource, ResourceUse>();
  /** Buffers whose draw arguments Dawn checks in a dispatch of its own. */
  readonly checkedBuffers = new Set<Resource>();
  firstPipeline: Pipeline | undefined;
  draws = 0;
  private lastDrawn: Pipeline | undefined;
  /** A bit for each bind group that has been set since the last draw. */
  private undrawnGroups = 0;

  /** A use of the whole of a buffer, texture or view. Anything else is ignored. */
  useObject(object: unknown, runtimeUse: number, touch: number): void {
    const usable = stateOf<Usable>(object);
    if (usable !== undefined) this.use(usable.use(runtimeUse, touch));
  }

  useIndirect(object: unknown, isChecked: boolean): void {
    const buffer = stateOf<Resource>(object);
    if (buffer !== undefined && isChecked) this.checkedBuffers.add(buffer);
    this.useObject(object, isChecked ? 0 : Use.indirect, Touch.read);
  }

  /** Unlike a dispatch, a render pass uses every bind group that is set, whether or not a draw needs it. */
  override setBindGroup(index: number, native: GPUBindGroup | null, offsets: number[] | undefined): void {
    this.useGroups(this.undrawnGroups & (1 << index), undefined);
    super.setBindGroup(index, native, offsets);
    this.undrawnGroups |= 1 << index;
  }

  draw(): void {
    this.draws++;
    this.firstPipeline ??= this.pipeline;
    this.useGroups(this.pipeline === this.lastDrawn ? this.undrawnGroups : ~0, this.pipeline);
    this.lastDrawn = this.pipeline;
  }

  execute(bundle: Drawing): void {
    this.draws += bundle.draws;
    this.firstPipeline ??= bundle.firstPipeline;
    for (const use of bundle.uses.values()) this.use(use);
    for (const buffer of bundle.checkedBuffers) this.checkedBuffers.add(buffer);
  }

  /** Call when the pass ends or the bundle is finished. */
  finish(): void {
    this.useGroups(this.undrawnGroups, undefined);
  }

  private useGroups(groupBits: number, pipeline: Pipeline | undefined): void {
    this.undrawnGroups &= ~groupBits;
    for (let index = 0; index < this.slots.length; index++) {
      if (groupBits & (1 << index)) for (const use of this.usesOfGroup(pipeline, index)) this.use(use);
    }
  }

  private use(use: ResourceUse): void {
    const known = this.uses.get(use.resource);
    if (known !== use) this.uses.set(use.resource, known?.and(use) ?? use);
  }
}
