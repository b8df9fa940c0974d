import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { describe, test } from 'vitest';
import { poolBothWays, type Window, windowedShape } from './reference.ts';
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

const fields = {
  images: between(1, 3),
  size: pairBetween(5, 14),
  channels: channelsUpTo(9),
  stride: pairBetween(1, 4),
};
const plain = sample({ ...fields, window: pairBetween(1, 5), padding: fc.constantFrom('same', 'valid') }, 6);
const padded = sample(
  {
    ...fields,
    window: pairBetween(3, 5),
    padding: fc.tuple(between(0, 2), between(0, 2), between(0, 2), between(0, 2)),
  },
  5,
);

/** Few distinct values, all negative: windows have ties, and padding read as zero would win. */
const tied = () => -1 - Math.floor(4 * random());

forEachTuning((rig) => {
  test.each(plain)('max and average pooling %j', async ({ images, size, channels, ...options }) => {
    const { window, stride, padding } = options;
    const input = randomData([images, ...size, channels], tied);
    const uploaded = rig.upload(input);
    const pooled = fromPeer((x) => tf.maxPool(x, window, stride, padding), input);
    await rig.check(rig.ops.pool(uploaded, options), pooled, 0);
    await rig.check(
      rig.ops.pool(uploaded, { ...options, kind: 'average' }),
      fromPeer((x) => tf.avgPool(x, window, stride, padding), input),
    );
    const gradient = randomData(pooled.shape);
    await rig.check(
      rig.ops.poolBackward(rig.upload(gradient), uploaded, options),
      fromPeer(
        (x, dy) =>
          tf
            .engine()
            .runKernel(
              tf.MaxPoolGrad,
              { dy, input: x, output: dy },
              { filterSize: window, strides: stride, pad: padding },
            ),
        input,
        gradient,
      ),
    );
  });

  describe.each(['max', 'average', 'sum'] as const)('%s pooling, forward and backward', (kind) => {
    async function checkBothWays(shape: number[], taps: number[], sliding: Window, options: object) {
      const input = randomData(shape, tied);
      const gradient = randomData(windowedShape(shape, taps, sliding, shape[3]));
      const { forward, backward } = poolBothWays(kind, input, gradient, taps, sliding);
      await rig.check(rig.ops.pool(rig.upload(input), { kind, ...options }), forward);
      await rig.check(
        rig.ops.poolBackward(rig.upload(gradient), rig.upload(input), { kind, ...options }),
        backward,
      );
    }

    const wholeImage = {
      images: 2,
      size: [3, 2],
      channels: 3,
      window: [4, 4],
      stride: [4, 4],
      padding: [1, 0, 1, 2],
    } as (typeof padded)[0];
    // Large enough that the backward pass finds the maxima in a kernel of their own.
    const large = { ...wholeImage, size: [41, 37], channels: 5, stride: [2, 1] } as typeof wholeImage;
    test.each([...padded, wholeImage, large])('%j', ({ images, size, channels, ...options }) =>
      checkBothWays([images, ...size, channels], options.window, { ...options, dilation: [1, 1] }, options),
    );

    test.each([
      [3, 1, 1, 5],
      [2, 7, 7, 8],
      [2, 71, 67, 3],
    ])('global over [%i, %i, %i, %i]', (...shape) =>
      checkBothWays(
        shape,
        shape.slice(1, 3),
        { stride: [1, 1], dilation: [1, 1], padding: [0, 0, 0, 0] },
        { window: 'global' },
      ),
    );
  });
});
