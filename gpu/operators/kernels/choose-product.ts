import type { PlanBuilder } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { quadsIn } from './bindings.ts';
import { addProductInRegisters, type RegisterTile, tileCount } from './product-in-registers.ts';
import { addProductInWorkgroups, workgroupCount, type WorkgroupTile } from './product-in-workgroups.ts';
import type { Product } from './product.ts';

/** Roughly what it takes to occupy an adapter. */
const GPU_WORKGROUPS = 128;
const GPU_INVOCATIONS = 16_384;
const SOFTWARE_INVOCATIONS = 8;

/** The smallest tile that covers `size` in as few tiles as `most` does. */
function evenTile(size: number, most: number): number {
  return ceilDiv(size, ceilDiv(size, most));
}

/** On a CPU a load costs several multiplications and a workgroup barrier far more, so tiles are wide and private. */
function softwareTile(product: Product): RegisterTile {
  const quads = evenTile(quadsIn(product.columns), product.rows < 4 ? 4 : 2);
  const tile = { rows: evenTile(product.rows, 8), quads, splits: 1 };
  while (tileCount(product, tile) < SOFTWARE_INVOCATIONS && tile.rows * tile.quads > 1) {
    if (tile.rows >= 4 * tile.quads || tile.quads === 1) tile.rows = ceilDiv(tile.rows, 2);
    else tile.quads = ceilDiv(tile.quads, 2);
  }
  if (tileCount(product, tile) < 4 && product.depth >= 1024) tile.splits = 4;
  return tile;
}

function narrowGpuTile(product: Product): RegisterTile {
  const tile = { rows: evenTile(product.rows, 4), quads: 1, splits: 1 };
  const tiles = tileCount(product, tile);
  while (tiles * tile.splits < GPU_INVOCATIONS && tile.splits < 256 && 16 * tile.splits <= product.depth) {
    tile.splits *= 2;
  }
  return tile;
}

/** Undefined where staging would leave most lanes, or most of the GPU, idle. */
function wideGpuTile(product: Product): WorkgroupTile | undefined {
  if (product.rows < 32 || product.columns < 32) return undefined;
  const large: WorkgroupTile = { down: product.rows > 64 ? 2 : 1, across: product.columns > 64 ? 2 : 1 };
  if (workgroupCount(product, large) >= GPU_WORKGROUPS) return large;
  const small: WorkgroupTile = { down: 1, across: 1 };
  const isDeep = product.depth >= 256;
  return isDeep && workgroupCount(product, small) < GPU_WORKGROUPS / 8 ? undefined : small;
}

export function addProduct(builder: PlanBuilder, product: Product): void {
  const wide = builder.isSoftware ? undefined : wideGpuTile(product);
  if (wide) addProductInWorkgroups(builder, product, wide);
  else
    addProductInRegisters(
      builder,
      product,
      builder.isSoftware ? softwareTile(product) : narrowGpuTile(product),
    );
}
