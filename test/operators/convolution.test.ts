import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { test } from 'vitest';
import { convolve, windowedShape } from './reference.ts';
import {
  between,
  channelsUpTo,
  forEachTuning,
  fromPeer,
  pairBetween,
  randomData,
  sample,
} from './support.ts';

const common = { images: between(1, 3), taps: pairBetween(1, 4), stride: pairBetween(1, 3) };

const plain = sample(
  {
    ...common,
    size: pairBetween(4, 13),
    channels: channelsUpTo(12),
    outputs: channelsUpTo(48),
    padding: fc.constantFrom('same', 'valid'),
  },
  9,
);

const general = sample(
  {
    ...common,
    size: pairBetween(10, 15),
    stride: pairBetween(1, 4),
    dilation: pairBetween(1, 3),
    padding: fc.tuple(between(0, 3), between(0, 3), between(0, 3), between(0, 3)),
    groups: between(1, 4),
    depth: fc.constantFrom(1, 1, 3, 4, 36),
    perGroup: fc.constantFrom(1, 2, 4, 35),
  },
  12,
);

/** Enough pixels and channels for the largest tile of a GPU. */
const large = {
  images: 1,
  size: [129, 130],
  channels: 2,
  outputs: 66,
  taps: [2, 2],
  stride: [1, 1],
  padding: 'same',
};

forEachTuning((rig) => {
  test.each([...plain, large])(
    'convolution and deconvolution %j',
    async ({ images, size, channels, outputs, taps, stride, padding }) => {
      const input = randomData([images, ...size, channels]);
      const filter = randomData([...taps, channels, outputs]);
      const bias = randomData([outputs]);
      const convolved = fromPeer(
        (x, w, b) => tf.elu(tf.add(tf.conv2d(x, w, stride, padding), b)),
        input,
        filter,
        bias,
      );
      const options = { stride, padding, bias: rig.upload(bias), activation: 'elu' } as const;
      await rig.check(rig.ops.conv2d(rig.upload(input), rig.upload(filter), options), convolved);

      await rig.check(
        rig.ops.deconv2d(rig.upload(convolved), rig.upload(filter), { stride, padding, outputSize: size }),
        fromPeer(
          (x, w) => tf.conv2dTranspose(x, w, [images, ...size, channels], stride, padding),
          convolved,
          filter,
        ),
      );
    },
  );

  test.each(general)(
    'with groups, dilation and uneven padding %j',
    async ({ images, size, taps, groups, depth, perGroup, ...window }) => {
      const input = randomData([images, ...size, groups * depth]);
      const filter = randomData([...taps, depth, groups * perGroup]);
      const [smallBias, largeBias] = [randomData([groups * perGroup]), randomData([groups * depth])];
      const small = convolve(
        input,
        filter,
        windowedShape(input.shape, taps, window, groups * perGroup),
        window,
        false,
      );
      await rig.check(
        rig.ops.conv2d(rig.upload(input), rig.upload(filter), {
          ...window,
          groups,
          bias: rig.upload(smallBias),
        }),
        fromPeer(tf.add, small, smallBias),
      );
      const gradient = randomData(small.shape);
      await rig.check(
        rig.ops.deconv2d(rig.upload(gradient), rig.upload(filter), {
          ...window,
          groups,
          outputSize: size,
          bias: rig.upload(largeBias),
        }),
        fromPeer(tf.add, convolve(gradient, filter, input.shape, window, true), largeBias),
      );
    },
  );

  test.each([
    [8, 1],
    [5, 1],
    [3, 2],
  ])('depthwise convolution of %i channels, times %i', async (channels, multiplier) => {
    const input = randomData([2, 7, 9, channels]);
    const filter = randomData([3, 3, channels, multiplier]);
    const grouped = rig.ops.reshape(rig.upload(filter), [3, 3, 1, -1]);
    await rig.check(
      rig.ops.conv2d(rig.upload(input), grouped, { groups: channels, padding: 'same' }),
      fromPeer((x, w) => tf.depthwiseConv2d(x, w, 1, 'same'), input, filter),
    );
  });

  test.each([
    ['same', 10],
    ['valid', 11],
    [1, 9],
  ] as const)('deconvolution with padding %s grows 5 pixels to %i', async (padding, side) => {
    const [input, filter] = [randomData([1, 5, 5, 2]), randomData([3, 3, 3, 2])];
    await rig.check(
      rig.ops.deconv2d(rig.upload(input), rig.upload(filter), { stride: 2, padding }),
      fromPeer((x, w) => tf.conv2dTranspose(x, w, [1, side, side, 3], 2, padding), input, filter),
    );
  });
});
