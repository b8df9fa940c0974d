import type { PlanBuilder, Slot } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { readQuads, readStrided, writeArray } from './bindings.ts';
import { forEachGroup } from './dispatch.ts';
import type { Product } from './product.ts';

export const SLICE_ROWS = 32;
const SLICE_DEPTH = 256;

/**
 * The left matrix as a grid of slices, each in compressed sparse row form. Every slice has room for all its
 * elements, so slices are built side by side and the host never has to learn how many are zero.
 */
export interface SlicedMatrix {
  /** For each slice, where its rows begin in `entries`, and where the last one ends. */
  rowStarts: Slot;
  /** Pairs of a value's bits and its position along the depth. */
  entries: Slot;
  slicesAcross: number;
}

/** A workgroup builds a slice, a row for each lane: it marks what is not zero, sums the rows above, and copies what it marked. */
export function addSlicing(builder: PlanBuilder, { left, rows, depth }: Product): SlicedMatrix {
  const slicesAcross = ceilDiv(depth, SLICE_DEPTH);
  const slices = ceilDiv(rows, SLICE_ROWS) * slicesAcross;
  const rowStarts = builder.scratch([slices, SLICE_ROWS + 1]);
  const entries = builder.scratch([rows, depth, 2]);
  const isTransposed = left.depthStride !== 1;
  const quadAt = (k: string): string =>
    `left_quad(${isTransposed ? `${k} * ${rows} + row` : `row * ${depth} + ${k}`})`;
  forEachGroup(builder, slices, SLICE_ROWS, {
    stage: 'slice',
    bindings: [
      isTransposed ? readStrided('left', left.slot, rows, 4) : readQuads('left', left.slot, depth),
      writeArray('row_starts', rowStarts, 'u32'),
      writeArray('entries', entries, 'vec2u'),
    ],
    declarations: `var<workgroup> counts: array<u32, ${SLICE_ROWS}>;`,
    body: `
      let top = group / ${slicesAcross} * ${SLICE_ROWS};
      let row = top + lane;
      let first = group % ${slicesAcross} * ${SLICE_DEPTH};
      let length = select(0, min(${SLICE_DEPTH}, ${depth} - first), row < ${rows});
      var marks: array<u32, ${SLICE_DEPTH / 32}>;
      var count = 0u;
      for (var word = 0u; word * 32 < length; word++) {
        let end = min(32, length - word * 32);
        var marked = 0u;
        for (var bit = 0u; bit < end; bit += 4) {
          // Comparing bits, less the sign, keeps a NaN even where the compiler assumes that there is none.
          let bits = bitcast<vec4u>(${quadAt('(first + word * 32 + bit)')}) << vec4u(1);
          marked |= dot(min(bits, vec4u(1)), vec4u(1, 2, 4, 8)) << bit;
        }
        marked &= 0xffffffffu >> (32 - end);
        marks[word] = marked;
        count += countOneBits(marked);
      }
      counts[lane] = count;
      workgroupBarrier();
      var next = top * ${depth} + first * min(${SLICE_ROWS}, ${rows} - top);
      for (var above = 0u; above < lane; above++) { next += counts[above]; }
      let start = group * ${SLICE_ROWS + 1} + lane;
      if (lane == 0) { row_starts[start] = next; }
      row_starts[start + 1] = next + count;
      for (var word = 0u; word * 32 < length; word++) {
        for (var marked = marks[word]; marked != 0; marked &= marked - 1) {
          let k = first + word * 32 + countTrailingZeros(marked);
          entries[next] = vec2u(bitcast<u32>(${quadAt('(k & ~3u)')}[k & 3]), k);
          next++;
        }
      }`,
  });
  return { rowStarts, entries, slicesAcross };
}
