import type { PlanBuilder } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { quadsIn, repeat } from './bindings.ts';
import { forEachGroup, forEachItem, type KernelText } from './dispatch.ts';
import { clampColumn, declareProduct, type Product, productBindings } from './product.ts';

/** The part of the output that one invocation sums, and how many invocations share its depth. */
export interface RegisterTile {
  rows: number;
  quads: number;
  splits: number;
}

export function tileCount(product: Product, { rows, quads }: RegisterTile): number {
  return product.batches * ceilDiv(product.rows, rows) * ceilDiv(quadsIn(product.columns), quads);
}

function eachSum(tile: RegisterTile, line: (sum: string, row: number, quad: number) => string): string {
  return repeat(tile.rows, (row) => repeat(tile.quads, (quad) => line(`sum${row}_${quad}`, row, quad), ' '));
}

/** Sums `item`'s tile over every `splits`th k from `firstK`. */
function sumTile(product: Product, tile: RegisterTile, firstK: string): string {
  const across = ceilDiv(quadsIn(product.columns), tile.quads);
  const down = ceilDiv(product.rows, tile.rows);
  const column = (quad: number): string => `column + ${4 * quad}`;
  return `
    let band = item / ${across};
    let batch = ${product.batches === 1 ? '0u' : `band / ${down}`};
    let row = (band - batch * ${down}) * ${tile.rows};
    let column = (item - band * ${across}) * ${4 * tile.quads};
    ${repeat(tile.rows, (row) => `let origin${row} = row_origin(batch, min(row + ${row}, ${product.rows - 1}));`)}
    ${repeat(tile.quads, (quad) => `let column${quad} = ${clampColumn(product, column(quad))};`)}
    ${eachSum(tile, (sum) => `var ${sum} = vec4f();`)}
    let taps = tap_count(batch);
    for (var index = 0u; index < taps; index++) {
      let tap = tap_at(batch, index);
      ${repeat(tile.rows, (row) => `let offset${row} = left_offset(origin${row}, tap);`)}
      for (var k = ${firstK}; k < ${product.depth}; k += ${tile.splits}) {
        let start = u32(tap.x) + k * ${product.right.depthStride};
        ${repeat(tile.quads, (quad) => `let b${quad} = right_quad(start + column${quad} * ${product.right.columnStride});`)}
        ${repeat(tile.rows, (row) => `let a${row} = left_value(offset${row}, k);`)}
        ${eachSum(tile, (sum, row, quad) => `${sum} += a${row} * b${quad};`)}
      }
    }`;
}

function storeTile(product: Product, tile: RegisterTile): string {
  const storeRow = (row: number): string => `
    if (row + ${row} < ${product.rows}) {
      let offset = output_offset(batch, row + ${row});
      ${repeat(tile.quads, (quad) => `finish(offset, column + ${4 * quad}, sum${row}_${quad} + bias${quad});`)}
    }`;
  return `
    ${repeat(tile.quads, (quad) => `let bias${quad} = bias_for(batch, column${quad});`)}
    ${repeat(tile.rows, storeRow)}`;
}

/** Several invocations sum each tile and add their parts in workgroup memory, which keeps a GPU busy on a small output. */
function addSplitProduct(
  builder: PlanBuilder,
  product: Product,
  tile: RegisterTile,
  text: Omit<KernelText, 'body'>,
): void {
  const tiles = tileCount(product, tile);
  const lanes = builder.isSoftware ? tile.splits : 256;
  const tilesPerGroup = lanes / tile.splits;
  const part = (row: number, quad: number, lane: string): string =>
    `parts[${row * tile.quads + quad}][${lane}]`;
  forEachGroup(builder, ceilDiv(tiles, tilesPerGroup), lanes, {
    ...text,
    declarations: `${text.declarations}
      var<workgroup> parts: array<array<vec4f, ${lanes}>, ${tile.rows * tile.quads}>;`,
    body: `
      let wanted = group * ${tilesPerGroup} + lane % ${tilesPerGroup};
      let item = min(wanted, ${tiles - 1});
      ${sumTile(product, tile, `lane / ${tilesPerGroup}`)}
      ${eachSum(tile, (sum, row, quad) => `${part(row, quad, 'lane')} = ${sum};`)}
      workgroupBarrier();
      if (lane >= ${tilesPerGroup} || wanted != item) { return; }
      for (var other = lane + ${tilesPerGroup}; other < ${lanes}; other += ${tilesPerGroup}) {
        ${eachSum(tile, (sum, row, quad) => `${sum} += ${part(row, quad, 'other')};`)}
      }
      ${storeTile(product, tile)}`,
  });
}

/** Each invocation keeps a tile of sums in registers and loads straight from the buffers. */
export function addProductInRegisters(builder: PlanBuilder, product: Product, tile: RegisterTile): void {
  const text = { bindings: productBindings(product), declarations: declareProduct(product) };
  if (tile.splits > 1) addSplitProduct(builder, product, tile, text);
  else {
    const body = sumTile(product, tile, '0u') + storeTile(product, tile);
    const cost = product.taps * product.depth * tile.rows * tile.quads;
    forEachItem(builder, tileCount(product, tile), { ...text, cost, body });
  }
}
