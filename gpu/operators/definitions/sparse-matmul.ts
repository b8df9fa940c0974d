import { ACTIVATION_DEFAULTS } from '../kernels/activation.ts';
import {
  quadsIn,
  readArray,
  readQuads,
  readScalars,
  readStrided,
  repeat,
  writeArray,
  writeQuads,
} from '../kernels/bindings.ts';
import { addProduct } from '../kernels/choose-product.ts';
import { forEachGroup, forEachItem, forEachQuad } from '../kernels/dispatch.ts';
import type { Product } from '../kernels/product.ts';
import { demand, type OperatorDefinition, type PlanBuilder, type Slot } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { matrixProduct, NO_TRANSPOSES, type Transposes } from './matmul.ts';

/** Below either of these, slicing costs more than the zeros it skips. */
const SMALLEST_SPARSE_SIDE = 32;
const FEWEST_SPARSE_MULTIPLICATIONS = 300_000;
const SLICE_ROWS = 32;
const SLICE_DEPTH = 256;

/**
 * The left matrix as a grid of slices, each in compressed sparse row form. Every slice has room for all its
 * elements, so slices are built side by side and the host never has to learn how many are zero.
 */
interface SlicedMatrix {
  /** For each slice, where its rows begin in `entries`, and where the last one ends. */
  rowStarts: Slot;
  /** Pairs of a value's bits and its position along the depth. */
  entries: Slot;
  slicesAcross: number;
}

function addSlicing(builder: PlanBuilder, { left, rows, depth }: Product): SlicedMatrix {
  const slicesAcross = ceilDiv(depth, SLICE_DEPTH);
  const slices = ceilDiv(rows, SLICE_ROWS) * slicesAcross;
  const rowStarts = builder.scratch([slices, SLICE_ROWS + 1]);
  const entries = builder.scratch([rows, depth, 2]);
  // Comparing bits, less the sign, keeps NaN as a value even where the compiler assumes that there is none.
  const eachNonZero = (statements: string): string => `
    for (var k = first; k < end; k++) {
      let bits = bitcast<u32>(left_at(row * ${left.depthStride === 1 ? depth : 1} + k * ${left.depthStride}));
      if ((bits << 1) != 0) {
        ${statements}
      }
    }`;
  forEachGroup(builder, slices, SLICE_ROWS, {
    stage: 'slice',
    bindings: [
      readScalars('left', left.slot),
      writeArray('row_starts', rowStarts, 'u32'),
      writeArray('entries', entries, 'vec2u'),
    ],
    declarations: `var<workgroup> counts: array<u32, ${SLICE_ROWS}>;`,
    body: `
      let top = group / ${slicesAcross} * ${SLICE_ROWS};
      let row = top + lane;
      let first = group % ${slicesAcross} * ${SLICE_DEPTH};
      let end = select(first, min(first + ${SLICE_DEPTH}, ${depth}), row < ${rows});
      var count = 0u;
      ${eachNonZero('count++;')}
      counts[lane] = count;
      workgroupBarrier();
      var next = top * ${depth} + first * min(${SLICE_ROWS}, ${rows} - top);
      for (var above = 0u; above < lane; above++) { next += counts[above]; }
      let start = group * ${SLICE_ROWS + 1} + lane;
      if (lane == 0) { row_starts[start] = next; }
      row_starts[start + 1] = next + count;
      ${eachNonZero('entries[next] = vec2u(bits, k);\nnext++;')}`,
  });
  return { rowStarts, entries, slicesAcross };
}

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
