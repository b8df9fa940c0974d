import * as tf from '@tensorflow/tfjs-core';
import { globals } from 'webgpu';
import type { Engine, Operators } from '../../gpu/index.ts';
import type { Case } from './cases.ts';

/** One library, set up to run one case again and again. */
export interface Contender {
  /** Enqueues one call, and disposes of its result. */
  call(): void;
  /** Resolves when the device has done all that was enqueued. */
  finish(): Promise<unknown>;
  dispose(): void;
}

/** Positive, so that any input will do as a variance. */
export function inputValues(shapes: number[][], zeros = 0): Float32Array[] {
  return shapes.map((shape, index) =>
    new Float32Array(tf.util.sizeFromShape(shape)).map(() =>
      index === 0 && Math.random() < zeros ? 0 : Math.random(),
    ),
  );
}

export function ours(
  engine: Engine,
  ops: Operators,
  test: Case,
  shapes: number[][],
  values: Float32Array[],
): Contender {
  const inputs = shapes.map((shape, index) => ops.tensor(values[index], shape));
  return {
    call: () => test.ours(ops, inputs).dispose(),
    finish: () => engine.finish(),
    dispose: () => inputs.forEach((input) => input.dispose()),
  };
}

export async function startPeer(
  gpu: GPU,
): Promise<(test: Case, shapes: number[][], values: Float32Array[]) => Contender> {
  Object.assign(globalThis, globals);
  // The backend looks for navigator.gpu as it loads.
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: '' }, configurable: true });
  const { WebGPUBackend } = await import('@tensorflow/tfjs-backend-webgpu');
  tf.enableProdMode();
  // Left on, it would compute small operators on the CPU instead.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  // A fresh backend, since an earlier one may be on another adapter.
  const factory = tf.findBackendFactory('webgpu');
  tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', factory);
  await tf.setBackend('webgpu');
  const backend = tf.backend() as InstanceType<typeof WebGPUBackend>;
  return (test, shapes, values) => {
    const inputs = shapes.map((shape, index) => tf.tensor<tf.Rank>(values[index], shape) as tf.Tensor4D);
    return {
      call: () => tf.dispose(test.peer(inputs)),
      finish() {
        backend.ensureCommandEncoderReady();
        backend.endComputePassEncoder();
        backend.submitQueue();
        return backend.queue.onSubmittedWorkDone();
      },
      dispose: () => tf.dispose(inputs),
    };
  };
}
