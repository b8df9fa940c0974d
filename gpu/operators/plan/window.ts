import { isIntegerFrom, type Pair, pairOf } from './checks.ts';
import { demand } from './plan.ts';
import { ceilDiv } from './shape.ts';

/** `same` pads so that the output is the input over the stride, rounded up, with any odd pixel at the end. */
export type Padding =
  'valid' | 'same' | Pair | readonly [top: number, bottom: number, left: number, right: number];

/** A window sliding along one axis: output `o` sees inputs `o * stride - before + tap * dilation`. */
export interface Axis {
  input: number;
  output: number;
  taps: number;
  stride: number;
  dilation: number;
  before: number;
  after: number;
}

export type Axes = readonly [y: Axis, x: Axis];

export interface WindowParameters {
  stride: Pair;
  dilation: Pair;
  padding: Padding;
}

function spanOf(taps: number, dilation: number): number {
  return (taps - 1) * dilation + 1;
}

function fixedPadding(padding: Exclude<Padding, 'same'>, axis: number): readonly [number, number] {
  if (padding === 'valid') return [0, 0];
  const given: readonly unknown[] = Array.isArray(padding) ? padding : [padding, padding];
  const sides = given.length === 2 ? given.flatMap((side) => [side, side]) : given;
  demand(
    sides.length === 4 && sides.every((side) => isIntegerFrom(side, 0)),
    `padding must be 'valid', 'same', or one, two or four whole numbers, not ${padding}`,
  );
  return [sides[2 * axis], sides[2 * axis + 1]];
}

export function slideWindow(
  size: readonly number[],
  taps: readonly number[],
  window: WindowParameters,
): Axes {
  const along = (axis: number): Axis => {
    const stride = pairOf('stride', window.stride)[axis];
    const dilation = pairOf('dilation', window.dilation)[axis];
    const input = size[axis];
    const span = spanOf(taps[axis], dilation);
    const shortfall = Math.max(0, (ceilDiv(input, stride) - 1) * stride + span - input);
    const [before, after] =
      window.padding === 'same'
        ? [Math.floor(shortfall / 2), Math.ceil(shortfall / 2)]
        : fixedPadding(window.padding, axis);
    const padded = before + input + after;
    demand(
      span <= padded,
      `the window spans ${span} pixels, and the padded ${axis ? 'width' : 'height'} is ${padded}`,
    );
    const output = Math.floor((padded - span) / stride) + 1;
    return { input, output, taps: taps[axis], stride, dilation, before, after };
  };
  return [along(0), along(1)];
}

/** The usual input size from which the window gives an output of `size`. */
export function sizeBeforeWindow(
  size: readonly number[],
  taps: readonly number[],
  window: WindowParameters,
): number[] {
  return size.map((output, axis) => {
    const stride = pairOf('stride', window.stride)[axis];
    if (window.padding === 'same') return output * stride;
    const [before, after] = fixedPadding(window.padding, axis);
    const span = spanOf(taps[axis], pairOf('dilation', window.dilation)[axis]);
    const input = (output - 1) * stride + span - before - after;
    demand(input > 0, 'the padding leaves no output');
    return input;
  });
}

export function isPadded(axes: Axes): boolean {
  return axes.some((axis) => axis.before + axis.after > 0);
}
