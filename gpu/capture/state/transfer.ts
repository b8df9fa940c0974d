import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { stateOf } from '../attached-state.ts';
import { extentOf, isSequence } from '../descriptors.ts';
import { Touch } from './footprint.ts';
import { addUse, type ResourceUse, type Usable } from './resource.ts';
import type { Texture } from './texture.ts';
import { formatOfAspect, texelBytes } from './texture-bytes.ts';

const COPY_WRITE = Use.write | Use.copyTarget;

/** What a copy, clear or upload moves. An offset is given where every byte from it on is known to be moved. */
export interface Transfer {
  source?: Usable | undefined;
  sourceOffset?: number;
  target: Usable | undefined;
  targetOffset?: number;
  bytes: number;
}

export function transferUses({ source, sourceOffset, target, targetOffset, bytes }: Transfer): ResourceUse[] {
  const uses: ResourceUse[] = [];
  // The runtime skips an empty one.
  if (bytes === 0) return uses;
  if (source)
    uses.push(
      source.use(Use.copySource, Touch.read, sourceOffset, sourceOffset === undefined ? Infinity : bytes),
    );
  if (!target) return uses;
  if (targetOffset === undefined) addUse(uses, target.use(COPY_WRITE, Touch.write));
  else addUse(uses, target.use(COPY_WRITE, Touch.write | Touch.fill, targetOffset, bytes));
  return uses;
}

/** The level and layers of a texture that a copy of this size reaches. */
export function copiedView(
  { texture, mipLevel, origin }: GPUTexelCopyTextureInfo,
  size: GPUExtent3D,
): Usable | undefined {
  return stateOf<Texture>(texture)?.viewOf({
    baseMipLevel: mipLevel,
    mipLevelCount: 1,
    baseArrayLayer: isSequence(origin) ? [...origin][2] : origin?.z,
    arrayLayerCount: extentOf(size)[2],
  });
}

export function copiedBytes({ texture, aspect }: GPUTexelCopyTextureInfo, size: GPUExtent3D): number {
  return texelBytes(formatOfAspect(texture.format, aspect), ...extentOf(size));
}
