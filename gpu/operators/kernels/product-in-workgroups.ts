import type { PlanBuilder } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { repeat } from './bindings.ts';
import { forEachGroup } from './dispatch.ts';
import { clampColumn, declareProduct, type Product, productBindings } from './product.ts';

/** A workgroup is SIDE × SIDE lanes, and stages SIDE steps of the depth at a time. */
const SIDE = 16;

/** Quads for each lane, down and across. Two each way fill the 16 KiB of workgroup memory that every adapter has. */
export interface WorkgroupTile {
  down: 1 | 2;
  across: 1 | 2;
}

export function workgroupCount({ batches, rows, columns }: Product, tile: WorkgroupTile): number {
  return batches * ceilDiv(rows, 4 * SIDE * tile.down) * ceilDiv(columns, 4 * SIDE * tile.across);
}

/**
 * Copies one quad for each of the lane's places into workgroup memory. Taps and depth count as one axis, so that
 * few channels still fill a stage. Past its end the quads are zero.
 */
function stage(product: Product, step: string, stores: string): string {
  return `{
    let step = first + ${step};
    let inside = step < steps;
    let index = min(step, steps - 1) / ${product.depth};
    let k = min(step, steps - 1) - index * ${product.depth};
    let tap = tap_at(batch, index);
    ${stores}
  }`;
}

/** The usual product of a GPU: a workgroup stages both operands in its own memory, and each lane sums 4 to 8 rows and columns. */
export function addProductInWorkgroups(builder: PlanBuilder, product: Product, tile: WorkgroupTile): void {
  const { left, right, rows, columns } = product;
  const groupsAcross = ceilDiv(columns, 4 * SIDE * tile.across);
  const groupsDown = ceilDiv(rows, 4 * SIDE * tile.down);
  // Neighbouring lanes differ in x, so x goes along whichever axis is contiguous in memory.
  const [leftStep, leftQuad] = left.depthStride === 1 ? ['x', 'y'] : ['y', 'x'];
  const [rightStep, rightQuad] = right.columnStride === 1 ? ['y', 'x'] : ['x', 'y'];
  const rowAt = (quad: string, row: number): string =>
    `row + ${quad} * 4 + ${4 * SIDE * (row >> 2) + (row & 3)}`;
  const columnAt = (quad: string, block: number): string => `column + ${quad} * 4 + ${4 * SIDE * block}`;
  const eachSum = (line: (sum: string, row: number, block: number) => string): string =>
    repeat(4 * tile.down, (row) =>
      repeat(tile.across, (block) => line(`sum${row}_${block}`, row, block), ' '),
    );

  const stageLeft = (block: number): string => {
    const values = repeat(4, (row) => `left_value(left_offset(origin${4 * block + row}, tap), k)`, ', ');
    return `left_stage[${leftQuad} + ${SIDE * block}][${leftStep}] = select(vec4f(), vec4f(${values}), inside);`;
  };
  const stageRight = (block: number): string => {
    const offset = `u32(tap.x) + k * ${right.depthStride} + column${block} * ${right.columnStride}`;
    return `right_stage[${rightStep}][${rightQuad} + ${SIDE * block}] = select(vec4f(), right_quad(${offset}), inside);`;
  };
  const storeRow = (row: number): string => `
    if (${rowAt('y', row)} < ${rows}) {
      let offset = output_offset(batch, ${rowAt('y', row)});
      ${repeat(tile.across, (block) => `finish(offset, ${columnAt('x', block)}, sum${row}_${block} + bias${block});`)}
    }`;

  forEachGroup(builder, workgroupCount(product, tile), SIDE * SIDE, {
    bindings: productBindings(product),
    declarations: `${declareProduct(product)}
      var<workgroup> left_stage: array<array<vec4f, ${SIDE}>, ${SIDE * tile.down}>;
      var<workgroup> right_stage: array<array<vec4f, ${SIDE * tile.across}>, ${SIDE}>;`,
    body: `
      let x = lane % ${SIDE};
      let y = lane / ${SIDE};
      let batch = group / ${groupsAcross * groupsDown};
      let row = (group / ${groupsAcross} % ${groupsDown}) * ${4 * SIDE * tile.down};
      let column = (group % ${groupsAcross}) * ${4 * SIDE * tile.across};
      ${repeat(4 * tile.down, (row) => `let origin${row} = row_origin(batch, min(${rowAt(leftQuad, row)}, ${rows - 1}));`)}
      ${repeat(tile.across, (block) => `let column${block} = ${clampColumn(product, columnAt(rightQuad, block))};`)}
      ${eachSum((sum) => `var ${sum} = vec4f();`)}
      let steps = tap_count(batch) * ${product.depth};
      for (var first = 0u; first < steps; first += ${SIDE}) {
        ${stage(product, leftStep, repeat(tile.down, stageLeft))}
        ${stage(product, rightStep, repeat(tile.across, stageRight))}
        workgroupBarrier();
        for (var k = 0u; k < ${SIDE}; k++) {
          ${repeat(tile.down, (block) => `let a${block} = left_stage[y + ${SIDE * block}][k];`)}
          ${repeat(tile.across, (block) => `let b${block} = right_stage[k][x + ${SIDE * block}];`)}
          ${eachSum((sum, row, block) => `${sum} += a${row >> 2}[${row & 3}] * b${block};`)}
        }
        workgroupBarrier();
      }
      ${repeat(tile.across, (block) => `let bias${block} = bias_for(batch, ${clampColumn(product, columnAt('x', block))});`)}
      ${repeat(4 * tile.down, storeRow)}`,
  });
}
