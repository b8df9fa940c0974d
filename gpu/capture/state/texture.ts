import { ResourceKind } from '../../../trace/model/kinds.ts';
import { FRESH } from '../../../trace/rules/runtime-barriers.ts';
import { integerOf } from '../descriptors.ts';
import type { Device } from './device.ts';
import type { DeviceMemory } from './device-memory.ts';
import { wholeFootprint } from './footprint.ts';
import { Resource, ResourceUse, type Subresource } from './resource.ts';
import { MOST_MIP_LEVELS, textureBytes } from './texture-bytes.ts';

/** Above any device's limit. An invalid texture may claim more. */
const MOST_LAYERS = 4096;
const LAYERS_OF_DIMENSION: Partial<Record<GPUTextureViewDimension, number>> = { '2d': 1, cube: 6 };

/** A `GPUTexture`. Its dependencies go by the whole of it, and its barriers by mip level and layer. */
export class Texture extends Resource {
  readonly memory: DeviceMemory;
  private readonly levels: number;
  private readonly layers: number;
  private readonly subresources: Subresource[] = [];
  private readonly views = new Map<string, TextureView>();

  constructor({ capture, memory }: Device, native: GPUTexture, label: string) {
    super(capture, ResourceKind.texture, label, textureBytes(native));
    this.memory = memory;
    this.levels = Math.min(native.mipLevelCount, MOST_MIP_LEVELS);
    this.layers = native.dimension === '3d' ? 1 : Math.min(native.depthOrArrayLayers, MOST_LAYERS);
  }

  /** A bare texture stands for its default view. */
  override use(runtimeUse: number, touch: number): ResourceUse {
    return this.viewOf({}).use(runtimeUse, touch);
  }

  viewOf(view: GPUTextureViewDescriptor): TextureView {
    const firstLevel = integerOf(view.baseMipLevel);
    const endLevel = Math.min(firstLevel + integerOf(view.mipLevelCount, Infinity), this.levels);
    const layerCount = integerOf(view.arrayLayerCount, LAYERS_OF_DIMENSION[view.dimension!] ?? Infinity);
    // A copy's depth in a 3D texture is no layer.
    const firstLayer = this.layers === 1 ? 0 : integerOf(view.baseArrayLayer);
    const endLayer = Math.min(firstLayer + layerCount, this.layers);

    const key = `${firstLevel} ${endLevel} ${firstLayer} ${endLayer}`;
    const known = this.views.get(key);
    if (known !== undefined) return known;
    const made = new TextureView(this);
    for (let layer = firstLayer; layer < endLayer; layer++) {
      for (let level = firstLevel; level < endLevel; level++) {
        made.subresources.push(
          (this.subresources[layer * this.levels + level] ??= {
            barrierState: FRESH,
            barrierSubmit: undefined,
            isTexture: true,
            pendingUse: 0,
          }),
        );
      }
    }
    this.views.set(key, made);
    return made;
  }
}

/** Some levels and layers of a texture. Every `GPUTextureView` and copy of the same ones shares it. */
export class TextureView {
  readonly texture: Texture;
  readonly subresources: Subresource[] = [];

  constructor(texture: Texture) {
    this.texture = texture;
  }

  use(runtimeUse: number, touch: number): ResourceUse {
    const { texture, subresources } = this;
    return new ResourceUse(texture, runtimeUse, wholeFootprint(touch), [{ subresources, runtimeUse }]);
  }
}
