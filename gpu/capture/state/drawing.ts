import { stateOf } from '../attached-state.ts';
import { BoundState } from './bind-group.ts';
import type { Device } from './device.ts';
import type { Pipeline } from './pipeline.ts';
import type { Resource, ResourceUse } from './resource.ts';

/** What a render pass or bundle has drawn, and with which resources. */
export class Drawing extends BoundState {
  readonly device: Device;
  readonly uses = new Map<Resource, ResourceUse>();
  firstPipeline: Pipeline | undefined;
  draws = 0;

  constructor(device: Device) {
    super();
    this.device = device;
  }

  /** A use of the whole of a buffer, texture or view. Anything else is ignored. */
  useObject(object: unknown, runtimeUse: number, touch: number): void {
    const resource = stateOf<Resource>(object);
    if (resource !== undefined) this.use(resource.use(runtimeUse, touch));
  }

  draw(): void {
    this.draws++;
    this.firstPipeline ??= this.pipeline;
    for (const use of this.resourceUses()) this.use(use);
  }

  execute(bundle: Drawing | undefined): void {
    if (bundle === undefined) return;
    this.draws += bundle.draws;
    this.firstPipeline ??= bundle.firstPipeline;
    for (const use of bundle.uses.values()) this.use(use);
  }

  private use(use: ResourceUse): void {
    const known = this.uses.get(use.resource);
    if (known !== use) this.uses.set(use.resource, known?.and(use) ?? use);
  }
}
