import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Activation } from '../../gpu/index.ts';
import { isKept } from './reference.ts';
import {
  between,
  channelsUpTo,
  expectClose,
  forEachTuning,
  fromPeer,
  random,
  randomData,
  sample,
} from './support.ts';

const activations: Record<Activation, (x: tf.Tensor) => tf.Tensor> = {
  linear: tf.clone,
  relu: tf.relu,
  relu6: tf.relu6,
  leakyRelu: (x) => tf.leakyRelu(x, 0.3),
  elu: tf.elu,
  sigmoid: tf.sigmoid,
  tanh: tf.tanh,
  softplus: tf.softplus,
  softsign: (x) => tf.div(x, tf.add(tf.abs(x), 1)),
  silu: (x) => tf.mul(x, tf.sigmoid(x)),
  gelu(x) {
    const inner = tf.mul(Math.sqrt(2 / Math.PI), tf.add(x, tf.mul(0.044715, tf.pow(x, 3))));
    return tf.mul(tf.div(x, 2), tf.add(1, tf.tanh(inner)));
  },
};

forEachTuning((rig) => {
  test.each(Object.keys(activations) as Activation[])('%s, from tiny to huge arguments', async (kind) => {
    const input = randomData([3, 67 + kind.length], () => (2 * random() - 1) * 10 ** (5 * random() - 2));
    input.values.set([0, 1e9, -1e9, 1e30, -1e30]);
    await rig.check(
      rig.ops.activation(rig.upload(input), kind, { alpha: 0.3 }),
      fromPeer(activations[kind], input),
      1e-5,
    );
  });

  test('tanh and softplus keep their relative precision near zero', async () => {
    const [tanh] = await rig.ops.read(rig.ops.activation(rig.ops.tensor([1e-9]), 'tanh'));
    const [softplus] = await rig.ops.read(rig.ops.activation(rig.ops.tensor([-20]), 'softplus'));
    expectClose(Float32Array.of(tanh / 1e-9, softplus / Math.exp(-20)), [1, 1]);
  });

  test.each([[[]], [[4, 6]], [[3, 5, 7]]])('add %j, also to itself', async (shape) => {
    const [left, right] = [randomData(shape), randomData(shape)];
    const uploaded = rig.upload(left);
    await rig.check(rig.ops.add(uploaded, rig.upload(right)), fromPeer(tf.add, left, right), 0);
    await rig.check(rig.ops.add(uploaded, uploaded), fromPeer(tf.add, left, left), 0);
  });

  const joins = sample(
    {
      shape: fc.array(channelsUpTo(6), { minLength: 3, maxLength: 3 }),
      axis: between(-3, 2),
      count: between(1, 5),
    },
    6,
  );
  const lists = [
    ...joins.map(({ shape, axis, count }) => ({
      shape,
      axis,
      sizes: Array.from({ length: count }, (_, at) => 1 + ((at * 5 + count) % 7)),
    })),
    { shape: [3, 0], axis: 1, sizes: [4, 8, 4] },
    // More than one kernel can bind, with whole quads that begin off a quad.
    { shape: [3, 0], axis: 1, sizes: [1, 2, 3, 1, 2, 3, 1, 4, 4, 4, 4, 4, 4, 4, 3, 8, 4] },
  ];
  test.each(lists)('concat %j', async ({ shape, axis, sizes }) => {
    const parts = sizes.map((size) => randomData(shape.with(axis, size)));
    await rig.check(
      rig.ops.concat(parts.map(rig.upload), { axis }),
      fromPeer((...all) => tf.concat(all, axis), ...parts),
      0,
    );
  });

  test.each([
    { shape: [5, 41], rate: 0.3, seed: 0 },
    { shape: [2, 8, 8], rate: 0.9, seed: 2 ** 40 + 5 },
    { shape: [7], rate: 0, seed: 1 },
  ])('dropout and its gradient share a mask %j', async ({ shape, ...options }) => {
    for (const operator of ['dropout', 'dropoutBackward'] as const) {
      const input = randomData(shape);
      const values = input.values.map((value, at) =>
        isKept(at, options.seed, options.rate) ? value / (1 - options.rate) : 0,
      );
      await rig.check(rig.ops[operator](rig.upload(input), options), { values, shape });
      await rig.check(rig.ops[operator](rig.upload(input), { ...options, training: false }), input, 0);
    }
  });

  test('dropout masks of neighbouring seeds are independent, and keep no state', async () => {
    const ones = rig.upload(randomData([40_000], () => 1));
    const masks = [1, 2, 1].map((seed) => rig.ops.dropout(ones, { seed, rate: 0.25 }));
    const [first, second, again] = await Promise.all(masks.map((mask) => rig.ops.read(mask)));
    const share = (isCounted: (value: number, at: number) => boolean) =>
      first.filter(isCounted).length / first.length;
    expectClose(again, first, 0);
    expect(share((value) => value === 0)).toBeCloseTo(1 / 4, 2);
    expect(share((value, at) => value === 0 && second[at] === 0)).toBeCloseTo(1 / 16, 2);
    expect(share((value, at) => value === 0 && first[at + 1] === 0)).toBeCloseTo(1 / 16, 2);
  });
});
