import type { Slot } from '../plan/plan.ts';
import { type ActivationParameters, declareActivation } from './activation.ts';
import { type Binding, readQuads, readScalars, readStrided, writeQuads } from './bindings.ts';

/**
 * Matrix products, convolutions and deconvolutions are all this sum, and differ only in their addressing:
 * `output[batch, row, column] = Σ over taps and depth of left[row, tap, k] * right[tap, k, column]`.
 */
export interface Product {
  batches: number;
  rows: number;
  columns: number;
  depth: number;
  /** The most that any batch has. */
  taps: number;
  left: { slot: Slot; depthStride: number; isPadded: boolean };
  right: { slot: Slot; depthStride: number; columnStride: number };
  /** Indexed by the output's last axis, of which each batch may fill a part. */
  bias: Slot | undefined;
  output: Slot;
  activation: ActivationParameters;
  /** Bodies of WGSL functions. */
  addressing: {
    /** `(batch, row) -> vec3i`: whatever `leftOffset` needs to know of a row. */
    rowOrigin: string;
    /** `(batch) -> u32` */
    tapCount: string;
    /** `(batch, index) -> vec3i`: x is the tap's offset into `right`, and the rest is for `leftOffset`. */
    tap: string;
    /** `(origin, tap) -> i32`, negative in the padding. */
    leftOffset: string;
    /** `(batch, row) -> i32`, negative if the batch lacks that row. */
    outputOffset: string;
    /** Not a body but an expression of `batch`. */
    biasOffset: string;
  };
}

export function productBindings({ left, right, bias, output, columns }: Product): Binding[] {
  return [
    readScalars('left', left.slot),
    right.columnStride === 1
      ? readQuads('right', right.slot, columns)
      : readStrided('right', right.slot, right.columnStride, columns),
    ...(bias ? [readQuads('bias', bias, columns)] : []),
    writeQuads('output', output, columns),
  ];
}

export function declareProduct({ addressing, activation, left, bias, columns }: Product): string {
  const leftAt = (offset: string): string => `left_at(u32(${offset}) + k * ${left.depthStride})`;
  return `
    ${declareActivation(activation)}
    fn row_origin(batch: u32, row: u32) -> vec3i {
      ${addressing.rowOrigin}
    }
    fn tap_count(batch: u32) -> u32 {
      ${addressing.tapCount}
    }
    fn tap_at(batch: u32, index: u32) -> vec3i {
      ${addressing.tap}
    }
    fn left_offset(origin: vec3i, tap: vec3i) -> i32 {
      ${addressing.leftOffset}
    }
    fn left_value(offset: i32, k: u32) -> f32 {
      return ${left.isPadded ? `select(0, ${leftAt('max(offset, 0)')}, offset >= 0)` : leftAt('offset')};
    }
    fn output_offset(batch: u32, row: u32) -> i32 {
      ${addressing.outputOffset}
    }
    fn bias_for(batch: u32, column: u32) -> vec4f {
      ${bias ? `return bias_quad(${addressing.biasOffset} + column);` : 'return vec4f();'}
    }
    fn finish(offset: i32, column: u32, sum: vec4f) {
      if (offset >= 0 && column < ${columns}) {
        store_output(u32(offset) + column, activate(sum), ${columns} - column);
      }
    }`;
}

/** A quad's first column, pulled inside the matrix so that edge tiles can load without a branch. */
export function clampColumn({ columns }: Product, column: string): string {
  return `min(${column}, ${4 * Math.floor((columns - 1) / 4)})`;
}
