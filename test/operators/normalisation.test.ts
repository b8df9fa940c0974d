import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { test } from 'vitest';
import {
  between,
  channelsUpTo,
  forEachTuning,
  fromPeer,
  pairBetween,
  random,
  randomData,
  sample,
} from './support.ts';

const shapes = sample({ images: between(1, 4), size: pairBetween(1, 20), channels: channelsUpTo(13) }, 5).map(
  ({ images, size, channels }) => [images, ...size, channels],
);

forEachTuning((rig) => {
  function randomWeights(channels: number) {
    const data = [
      randomData([channels]),
      randomData([channels]),
      randomData([channels]),
      randomData([channels], random),
    ];
    const [scale, offset, mean, variance] = data.map(rig.upload);
    return { data, tensors: { scale, offset, mean, variance } };
  }

  test.each([...shapes, [1, 3], [5000, 6]].map((shape) => [shape]))('batch norm of %j', async (shape) => {
    const input = randomData(shape);
    const { data, tensors } = randomWeights(shape.at(-1)!);
    const [scale, offset, mean, variance] = data;
    const normalise = (x: tf.Tensor, s: tf.Tensor, o: tf.Tensor, m: tf.Tensor, v: tf.Tensor) =>
      tf.batchNorm(x, m, v, o, s, 0.01);
    await rig.check(
      rig.ops.batchNorm(rig.upload(input), tensors, { epsilon: 0.01, activation: 'relu' }),
      fromPeer((x, s, o, m, v) => tf.relu(normalise(x, s, o, m, v)), input, ...data),
    );

    const axes = [...shape.keys()].slice(0, -1);
    const batchMean = fromPeer((x) => tf.moments(x, axes).mean, input);
    const batchVariance = fromPeer((x) => tf.moments(x, axes).variance, input);
    await rig.check(
      rig.ops.batchNorm(rig.upload(input), tensors, { epsilon: 0.01, training: true, momentum: 0.75 }),
      fromPeer(normalise, input, scale, offset, batchMean, batchVariance),
    );
    const blend = (old: tf.Tensor, batch: tf.Tensor) => tf.add(tf.mul(old, 0.75), tf.mul(batch, 0.25));
    await rig.check(tensors.mean, fromPeer(blend, mean, batchMean));
    await rig.check(tensors.variance, fromPeer(blend, variance, batchVariance));
  });

  test('batch norm finds a small variance beside a large mean', async () => {
    const input = {
      values: Float32Array.from({ length: 20_000 }, (_, at) => 10_000 + (at % 2)),
      shape: [20_000, 1],
    };
    const { tensors } = randomWeights(1);
    rig.ops.batchNorm(rig.upload(input), tensors, { training: true, momentum: 0 });
    await rig.check(
      tensors.variance,
      randomData([1], () => 0.25),
      1e-3,
    );
  });

  const parameters = sample(
    { radius: between(0, 7), bias: fc.constantFrom(1, 2), alpha: fc.constantFrom(1e-4, 0.5) },
    shapes.length,
  );
  const betas = [0.5, 0.75, 1, 0.6, 2];
  test.each(shapes.map((shape, at) => ({ shape, beta: betas[at], ...parameters[at] })))(
    'LRN %j',
    async ({ shape, ...options }) => {
      const input = randomData(shape);
      const { radius, bias, alpha, beta } = options;
      await rig.check(
        rig.ops.lrn(rig.upload(input), options),
        fromPeer((x) => tf.localResponseNormalization(x, radius, bias, alpha, beta), input),
      );
    },
  );
});
