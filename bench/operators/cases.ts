import * as tf from '@tensorflow/tfjs-core';
import type { Activation, Operators, Tensor } from '../../gpu/index.ts';

export interface Case {
  name: string;
  /** The inputs' shapes, at each size. */
  small: number[][];
  large: number[][];
  odd: number[][];
  /** The share of zeros in the first input. */
  zeros?: number;
  /** Of the peer's time. */
  atMost?: number;
  ours(ops: Operators, inputs: Tensor[]): Tensor;
  peer(inputs: tf.Tensor4D[]): tf.TensorContainer;
}

const IMAGES = { small: [1, 8, 8, 8], large: [8, 64, 64, 32], odd: [3, 61, 67, 27] };

function onImages(
  inputs: (shape: number[]) => number[][],
  images = IMAGES,
): Pick<Case, 'small' | 'large' | 'odd'> {
  return { small: inputs(images.small), large: inputs(images.large), odd: inputs(images.odd) };
}

const one = onImages((shape) => [shape]);
const withWeights = onImages((shape) => [shape, ...Array.from({ length: 4 }, () => [shape[3]])]);
const halved = onImages(([n, h, w, c]) => [
  [n, Math.ceil(h / 2), Math.ceil(w / 2), c],
  [n, h, w, c],
]);
const squeezed = onImages(([n, h, w, c]) => [
  [n, 1, 1, c],
  [n, h, w, c],
]);
const FEATURES = { small: IMAGES.small, large: [2, 48, 48, 32], odd: [1, 45, 51, 27] };
const filtered = onImages((shape) => [shape, [3, 3, shape[3], shape[3]]], FEATURES);
const squares = (small: number, large: number, odd: number): Pick<Case, 'small' | 'large' | 'odd'> =>
  onImages(
    ([side]) => [
      [side, side],
      [side, side],
    ],
    { small: [small], large: [large], odd: [odd] },
  );

const WINDOW = { window: 3, stride: 2, padding: 'same' } as const;
const PEER_WINDOW = { filterSize: 3, strides: 2, pad: 'same' };

function runKernel(name: string, inputs: tf.NamedTensorMap, attributes: tf.NamedAttrMap): tf.Tensor {
  return tf.engine().runKernel(name, inputs, attributes);
}

export const cases: Case[] = [
  {
    name: 'matmul',
    ...squares(16, 384, 301),
    ours: (ops, [a, b]) => ops.matmul(a, b),
    peer: ([a, b]) => tf.matMul(a, b),
  },
  {
    name: 'matmul, both transposed',
    ...squares(16, 384, 301),
    ours: (ops, [a, b]) => ops.matmul(a, b, { transposeLeft: true, transposeRight: true }),
    peer: ([a, b]) => tf.matMul(a, b, true, true),
  },
  {
    name: 'matmul of one row',
    ...onImages(
      ([k, n]) => [
        [1, k],
        [k, n],
      ],
      { small: [64, 12], large: [1024, 1024], odd: [999, 701] },
    ),
    ours: (ops, [a, b]) => ops.matmul(a, b),
    peer: ([a, b]) => tf.matMul(a, b),
  },
  {
    name: 'sparse matmul at 90% zeros, against dense',
    ...squares(64, 384, 301),
    zeros: 0.9,
    atMost: 0.5,
    ours: (ops, [a, b]) => ops.sparseMatmul(a, b),
    peer: ([a, b]) => tf.matMul(a, b),
  },
  {
    name: 'convolution',
    ...filtered,
    ours: (ops, [x, w]) => ops.conv2d(x, w, { padding: 'same' }),
    peer: ([x, w]) => tf.conv2d(x, w, 1, 'same'),
  },
  {
    name: 'depthwise convolution',
    ...onImages((shape) => [shape, [3, 3, 1, shape[3]]]),
    ours: (ops, [x, w]) => ops.conv2d(x, w, { padding: 'same', groups: x.shape[3] }),
    peer: ([x, w]) =>
      tf.tidy(() => tf.depthwiseConv2d(x, tf.reshape<tf.Rank.R4>(w, [3, 3, -1, 1]), 1, 'same')),
  },
  {
    name: 'deconvolution',
    ...filtered,
    ours: (ops, [x, w]) => ops.deconv2d(x, w, { stride: 2, padding: 'same' }),
    peer: ([x, w]) =>
      tf.conv2dTranspose(x, w, [x.shape[0], 2 * x.shape[1], 2 * x.shape[2], x.shape[3]], 2, 'same'),
  },
  {
    name: 'batch norm, inference',
    ...withWeights,
    ours: (ops, [x, scale, offset, mean, variance]) => ops.batchNorm(x, { scale, offset, mean, variance }),
    peer: ([x, scale, offset, mean, variance]) => tf.batchNorm(x, mean, variance, offset, scale),
  },
  {
    name: 'batch norm, training',
    ...withWeights,
    ours: (ops, [x, scale, offset, mean, variance]) =>
      ops.batchNorm(x, { scale, offset, mean, variance }, { training: true }),
    peer: ([x, scale, offset]) =>
      tf.tidy(() => {
        const { mean, variance } = tf.moments(x, [0, 1, 2]);
        return tf.batchNorm(x, mean as tf.Tensor1D, variance as tf.Tensor1D, offset, scale);
      }),
  },
  ...Object.entries({ relu: tf.relu, sigmoid: tf.sigmoid, tanh: tf.tanh, softplus: tf.softplus }).map(
    ([name, activate]): Case => ({
      name,
      ...one,
      ours: (ops, [x]) => ops.activation(x, name as Activation),
      peer: ([x]) => activate(x),
    }),
  ),
  {
    name: 'add',
    ...onImages((shape) => [shape, shape]),
    ours: (ops, [a, b]) => ops.add(a, b),
    peer: ([a, b]) => tf.add(a, b),
  },
  {
    name: 'concat',
    ...onImages((shape) => [shape, shape, shape]),
    ours: (ops, inputs) => ops.concat(inputs),
    peer: (inputs) => tf.concat(inputs, 3),
  },
  {
    name: 'LRN',
    // At the usual sizes, tfjs takes seconds for each call on a software adapter.
    ...onImages((shape) => [shape], FEATURES),
    ours: (ops, [x]) => ops.lrn(x, { radius: 2 }),
    peer: ([x]) => tf.localResponseNormalization(x, 2),
  },
  {
    name: 'max pooling',
    ...one,
    ours: (ops, [x]) => ops.pool(x, WINDOW),
    peer: ([x]) => tf.maxPool(x, 3, 2, 'same'),
  },
  ...(['average', 'sum'] as const).flatMap((kind): Case[] => [
    {
      name: `${kind} pooling`,
      ...one,
      ours: (ops, [x]) => ops.pool(x, { kind, ...WINDOW }),
      peer: ([x]) => tf.avgPool(x, 3, 2, 'same'),
    },
    {
      name: `${kind} pooling, backward`,
      ...halved,
      ours: (ops, [dy, x]) => ops.poolBackward(dy, x, { kind, ...WINDOW }),
      peer: ([dy, input]) => runKernel(tf.AvgPoolGrad, { dy, input }, PEER_WINDOW),
    },
  ]),
  {
    name: 'max pooling, backward',
    ...halved,
    ours: (ops, [dy, x]) => ops.poolBackward(dy, x, WINDOW),
    peer: ([dy, input]) => runKernel(tf.MaxPoolGrad, { dy, input, output: dy }, PEER_WINDOW),
  },
  {
    name: 'global pooling',
    ...one,
    ours: (ops, [x]) => ops.pool(x, { kind: 'average', window: 'global' }),
    peer: ([x]) => tf.mean(x, [1, 2]),
  },
  {
    name: 'global pooling, backward',
    ...squeezed,
    ours: (ops, [dy, x]) => ops.poolBackward(dy, x, { kind: 'average', window: 'global' }),
    peer: ([dy, x]) =>
      tf.tidy(() => tf.tile(tf.div(dy, x.shape[1] * x.shape[2]), [1, x.shape[1], x.shape[2], 1])),
  },
  {
    name: 'dropout',
    ...one,
    ours: (ops, [x]) => ops.dropout(x, { seed: 7 }),
    peer: ([x]) => tf.dropout(x, 0.5, undefined, 7),
  },
  {
    name: 'dropout, backward',
    ...onImages((shape) => [shape, shape]),
    ours: (ops, [dy]) => ops.dropoutBackward(dy, { seed: 7 }),
    // tfjs keeps the forward call's mask, and multiplies by it.
    peer: ([dy, mask]) => tf.mul(dy, mask),
  },
];
