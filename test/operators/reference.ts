// Plain loops in double precision, for what tfjs's CPU backend lacks. They scatter where the kernels gather.

export interface Data {
  values: Float32Array;
  shape: number[];
}

export interface Window {
  stride: [number, number];
  dilation: [number, number];
  padding: [number, number, number, number];
}

export const countOf = (shape: readonly number[]) => shape.reduce((a, b) => a * b, 1);

/** Calls back with the pixels that each tap joins: one of the small image, one of the large. */
function eachTap(
  large: number[],
  small: number[],
  [tapsY, tapsX]: number[],
  { stride, dilation, padding }: Window,
  visit: (smallPixel: number, largePixel: number, tap: number) => void,
) {
  for (let pixel = 0; pixel < countOf(small.slice(0, 3)); pixel++) {
    const image = Math.floor(pixel / (small[1] * small[2]));
    for (let tap = 0; tap < tapsY * tapsX; tap++) {
      const y =
        (Math.floor(pixel / small[2]) % small[1]) * stride[0] -
        padding[0] +
        Math.floor(tap / tapsX) * dilation[0];
      const x = (pixel % small[2]) * stride[1] - padding[2] + (tap % tapsX) * dilation[1];
      if (y >= 0 && y < large[1] && x >= 0 && x < large[2])
        visit(pixel, (image * large[1] + y) * large[2] + x, tap);
    }
  }
}

export function windowedShape([images, ...size]: number[], taps: number[], window: Window, channels: number) {
  const along = (axis: number) => {
    const padded = size[axis] + window.padding[2 * axis] + window.padding[2 * axis + 1];
    return Math.floor((padded - (taps[axis] - 1) * window.dilation[axis] - 1) / window.stride[axis]) + 1;
  };
  return [images, along(0), along(1), channels];
}

/** A grouped convolution from the large image to the small, or its transpose. */
export function convolve(
  input: Data,
  filter: Data,
  shape: number[],
  window: Window,
  transposed: boolean,
): Data {
  const [large, small] = transposed ? [shape, input.shape] : [input.shape, shape];
  const [, , depth, smallChannels] = filter.shape;
  const perGroup = smallChannels / (large[3] / depth);
  const sums = new Float64Array(countOf(shape));
  eachTap(large, small, filter.shape, window, (smallPixel, largePixel, tap) => {
    for (let channel = 0; channel < smallChannels; channel++) {
      for (let k = 0; k < depth; k++) {
        const weight = filter.values[(tap * depth + k) * smallChannels + channel];
        const atSmall = smallPixel * smallChannels + channel;
        const atLarge = largePixel * large[3] + Math.floor(channel / perGroup) * depth + k;
        if (transposed) sums[atLarge] += weight * input.values[atSmall];
        else sums[atSmall] += weight * input.values[atLarge];
      }
    }
  });
  return { values: Float32Array.from(sums), shape };
}

/** The forward result, and the input's gradient for a `gradient` of that result. */
export function poolBothWays(kind: string, input: Data, gradient: Data, taps: number[], window: Window) {
  const channels = input.shape[3];
  const members = Array.from(gradient.values, (): number[] => []);
  eachTap(input.shape, gradient.shape, taps, window, (smallPixel, largePixel) => {
    for (let c = 0; c < channels; c++) members[smallPixel * channels + c].push(largePixel * channels + c);
  });
  const forward = new Float64Array(members.length);
  const backward = new Float64Array(input.values.length);
  members.forEach((all, output) => {
    const used = kind === 'max' ? [all.reduce((a, b) => (input.values[b] > input.values[a] ? b : a))] : all;
    const weight = kind === 'average' ? 1 / all.length : 1;
    for (const at of used) {
      forward[output] += weight * input.values[at];
      backward[at] += weight * gradient.values[output];
    }
  });
  return {
    forward: { values: Float32Array.from(forward), shape: gradient.shape },
    backward: { values: Float32Array.from(backward), shape: input.shape },
  };
}

/** Whether dropout keeps an element: pcg4d in big integers. */
export function isKept(position: number, seed: number, rate: number) {
  const word = (value: bigint) => BigInt.asUintN(32, value);
  const counter = [BigInt(position >> 2), word(BigInt(seed)), BigInt(seed) >> 32n, 0n];
  let v = counter.map((part) => word(part * 1664525n + 1013904223n));
  const stir = () => {
    for (const [to, a, b] of [
      [0, 1, 3],
      [1, 2, 0],
      [2, 0, 1],
      [3, 1, 2],
    ])
      v[to] = word(v[to] + v[a] * v[b]);
  };
  stir();
  v = v.map((part) => part ^ (part >> 16n));
  stir();
  return Number(v[position & 3]) / 2 ** 32 >= rate;
}
