import { ACTIVATION_DEFAULTS } from '../kernels/activation.ts';
import { quadsIn, readArray, readQuads, readStrided, repeat, writeQuads } from '../kernels/bindings.ts';
import { addProduct } from '../kernels/choose-product.ts';
import { forEachItem, forEachQuad } from '../kernels/dispatch.ts';
import type { Product } from '../kernels/product.ts';
import { addSlicing, SLICE_ROWS, type SlicedMatrix } from '../kernels/slicing.ts';
import { demand, type OperatorDefinition, type PlanBuilder, type Slot } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { matrixProduct, NO_TRANSPOSES, type Transposes } from './matmul.ts';

/** Below either of these, slicing costs more than the zeros it skips. */
const SMALLEST_SPARSE_SIDE = 32;
const FEWEST_SPARSE_MULTIPLICATIONS = 300_000;

/** Each entry scales a whole row of the right side, so those rows must be contiguous. */
function rightByRows(builder: PlanBuilder, { right, depth, columns }: Product): Slot {
  if (right.columnStride === 1) return right.slot;
  const transposed = builder.scratch([depth, columns]);
  forEachQuad(builder, depth, columns, {
    stage: 'transpose',
    bindings: [
      readStrided('right', right.slot, depth, columns),
      writeQuads('transposed', transposed, columns),
    ],
    body: `store_transposed(offset, right_quad(column * ${depth} + row), room);`,
  });
  return transposed;
}

/** Neighbouring invocations share a row, so they loop alike and load neighbouring quads. */
function addSparseProduct(builder: PlanBuilder, product: Product, left: SlicedMatrix, right: Slot): void {
  const { rows, columns, output } = product;
  const quads = quadsIn(columns);
  const lanesPerRow = builder.isSoftware ? 4 * ceilDiv(quads, 4 * 8) : ceilDiv(quads, quads >= 128 ? 4 : 1);
  const eachQuad = (line: (quad: number) => string): string => repeat(ceilDiv(quads, lanesPerRow), line);
  forEachItem(builder, rows * lanesPerRow, {
    stage: 'multiply',
    cost: product.depth,
    bindings: [
      readArray('row_starts', left.rowStarts, 'u32'),
      readArray('entries', left.entries, 'vec2u'),
      readQuads('right', right, columns),
      writeQuads('output', output, columns),
    ],
    body: `
      let row = item / ${lanesPerRow};
      let firstQuad = item - row * ${lanesPerRow};
      ${eachQuad((quad) => `let column${quad} = (firstQuad + ${quad * lanesPerRow}) * 4;`)}
      ${eachQuad((quad) => `let loaded${quad} = min(column${quad}, ${4 * (quads - 1)});`)}
      ${eachQuad((quad) => `var sum${quad} = vec4f();`)}
      for (var slice = 0u; slice < ${left.slicesAcross}; slice++) {
        let start = (row / ${SLICE_ROWS} * ${left.slicesAcross} + slice) * ${SLICE_ROWS + 1} + row % ${SLICE_ROWS};
        let end = row_starts[start + 1];
        for (var next = row_starts[start]; next < end; next++) {
          let entry = entries[next];
          let value = bitcast<f32>(entry.x);
          let offset = entry.y * ${columns};
          ${eachQuad((quad) => `sum${quad} += value * right_quad(offset + loaded${quad});`)}
        }
      }
      ${eachQuad((quad) => `if (column${quad} < ${columns}) { store_output(row * ${columns} + column${quad}, sum${quad}, ${columns} - column${quad}); }`)}`,
  });
}

export const sparseMatmul: OperatorDefinition<Transposes> = {
  name: 'sparseMatmul',
  defaults: NO_TRANSPOSES,
  takesBf16: true,
  build(builder, transposes) {
    demand(
      builder.inputs.every(({ shape }) => shape.length === 2),
      'both sides must have two axes',
    );
    const product = matrixProduct(builder, { ...transposes, ...ACTIVATION_DEFAULTS });
    const { rows, depth, columns } = product;
    const scratchFits = Math.max(8 * rows, 4 * columns) * depth <= builder.target.maxBindingBytes;
    const isSmall =
      Math.min(rows, depth, columns) < SMALLEST_SPARSE_SIDE ||
      rows * depth * columns < FEWEST_SPARSE_MULTIPLICATIONS;
    if (isSmall || !scratchFits) return addProduct(builder, product);
    builder.plan.scratchKey = `${rows}x${depth}x${columns}${transposes.transposeRight ? ' transposed' : ''}`;
    addSparseProduct(builder, product, addSlicing(builder, product), rightByRows(builder, product));
  },
};
