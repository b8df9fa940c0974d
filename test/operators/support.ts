import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, vi } from 'vitest';
import { globals } from 'webgpu';
import {
  createEngine,
  createOperators,
  type Engine,
  type Operators,
  type OperatorsOptions,
  type Tensor,
} from '../../gpu/index.ts';
import { countOf, type Data } from './reference.ts';

// Production mode drops tfjs's advice to install its Node backend.
tf.enableProdMode();

let state = 1;
export function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

export function randomData(shape: readonly number[], value = () => 2 * random() - 1): Data {
  return { values: Float32Array.from({ length: countOf(shape) }, value), shape: [...shape] };
}

/** Seeded cases, so that a failure repeats. */
export function sample<T>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }, numRuns: number): T[] {
  return fc.sample(fc.record(fields), { numRuns, seed: 20, unbiased: true }) as T[];
}

export const between = (min: number, max: number) => fc.integer({ min, max });
export const pairBetween = (min: number, max: number) => fc.tuple(between(min, max), between(min, max));
/** Half are whole quads, which take the vector loads. */
export const channelsUpTo = (max: number) =>
  fc.oneof(
    between(1, max),
    between(1, max >> 2).map((quads) => 4 * quads),
  );

export function fromPeer(compute: (...inputs: tf.Tensor4D[]) => tf.Tensor, ...inputs: Data[]): Data {
  const result = tf.tidy(() =>
    compute(...inputs.map(({ values, shape }) => tf.tensor(values, shape) as tf.Tensor4D)),
  );
  return { values: result.dataSync() as Float32Array, shape: result.shape };
}

export function expectClose(actual: Float32Array, expected: ArrayLike<number>, tolerance = 1e-4) {
  expect(actual.length).toBe(expected.length);
  const wrong = actual.findIndex(
    (value, at) => !(Math.abs(value - expected[at]) <= tolerance * Math.max(1, Math.abs(expected[at]))),
  );
  expect(wrong, `element ${wrong} is ${actual[wrong]}, not ${expected[wrong]}`).toBe(-1);
}

export interface Rig {
  engine: Engine;
  ops: Operators;
  upload(data: Data): Tensor;
  check(result: Tensor, expected: Data, tolerance?: number): Promise<void>;
}

/** Its device has only the limits that every adapter must offer, so a kernel that needs more fails here too. */
async function leastEngine() {
  const { prototype } = globals.GPUAdapter;
  const { requestDevice } = prototype;
  const spy = vi.spyOn(prototype, 'requestDevice').mockImplementation(function (descriptor) {
    return requestDevice.call(this, { ...descriptor, requiredLimits: {} });
  });
  const engine = await createEngine().finally(() => spy.mockRestore());
  expect(engine.limits.maxComputeWorkgroupStorageSize).toBe(16_384);
  return engine;
}

/** Operators on a real device, for the tests of the enclosing suite. */
export function setUpOperators(options: OperatorsOptions = {}) {
  const rig = {
    upload: ({ values, shape }) => rig.ops.tensor(values, shape),
    async check(result, expected, tolerance) {
      expect(result.shape).toEqual(expected.shape);
      expectClose(await rig.ops.read(result), expected.values, tolerance);
      // Later results then land on old contents, which shows any element that a kernel skips.
      result.dispose();
    },
  } as Rig;
  beforeAll(async () => {
    rig.engine = await leastEngine();
    rig.ops = createOperators(rig.engine, options);
  });
  afterAll(() => rig.engine.close());
  return rig;
}

export function forEachTuning(suite: (rig: Rig) => void) {
  describe.each(['gpu', 'software'] as const)('tuned for %s', (tuning) => suite(setUpOperators({ tuning })));
}
