import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-webgpu';

const wave = (shape, pace) =>
  tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, (_, index) => Math.sin(index * pace) / 4),
    shape,
  );

/** A small residual conv net with fixed weights. `step()` classifies one image; `profiledStep()` under tf.profile. */
export async function loadTfjsModel(imageSide) {
  await tf.setBackend('webgpu');
  // Otherwise small tensors stay on the CPU.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  const image = wave([1, imageSide, imageSide, 3], 0.37);
  const stem = wave([3, 3, 3, 8], 1.1);
  const blocks = [1.3, 1.7, 1.9, 2.3].map((pace) => ({
    filter: wave([3, 3, 8, 8], pace),
    bias: wave([8], pace),
  }));
  const dense = wave([8, 10], 2.9);

  async function step() {
    const scores = tf.tidy(() => {
      let x = tf.maxPool(tf.relu(tf.conv2d(image, stem, 1, 'same')), 2, 2, 'valid');
      for (const { filter, bias } of blocks)
        x = tf.add(x, tf.tanh(tf.add(tf.conv2d(x, filter, 1, 'same'), bias)));
      return tf.softmax(tf.matMul(tf.mean(x, [1, 2]), dense));
    });
    const values = await scores.data();
    scores.dispose();
    return [...values];
  }
  return { step, profiledStep: () => tf.profile(step) };
}
