// What the engine's loop and the hand-written one have in common.
import { median } from '../harness.ts';

export const KERNELS_PER_ROUND = 25_600;
export const KERNELS_PER_SUBMIT = 512;
export const BUFFERS = 65;
export const BUFFER_BYTES = 256;

/** `independent`: one input feeds many outputs. `chain`: each kernel reads what the last one wrote. */
export type Shape = 'independent' | 'chain';

export interface LoopOptions {
  shape: Shape;
  /** Each kernel also gets a number of its own as a uniform. */
  hasValue?: boolean;
  isTimed?: boolean;
  /** The hand-written loop starts a pass for each kernel, as the engine does at each barrier. */
  hasPassEach?: boolean;
  onWorker?: boolean;
}

/** The input and the output of each step in one turn of the loop. */
export function stepsOf(shape: Shape): [input: number, output: number][] {
  const length = BUFFERS - 1;
  return Array.from({ length }, (_, step) =>
    shape === 'chain' ? [step, (step + 1) % length] : [length, step],
  );
}

/** Two kernels take turns, as different layers would. */
export function kernelCodes(hasValue = false): string[] {
  return ['+', '*'].map(
    (operator) => `
      @group(0) @binding(0) var<storage> input: array<f32>;
      @group(0) @binding(1) var<storage, read_write> output: array<f32>;
      ${hasValue ? '@group(0) @binding(2) var<uniform> k: f32;' : 'const k = 2.0;'}
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        output[id.x] = input[id.x] ${operator} k;
      }`,
  );
}

/** Prints the median microseconds a kernel, over the rounds after the first two. */
export async function printTimePerKernel(round: () => Promise<void>): Promise<void> {
  const timesUs: number[] = [];
  for (let count = 0; count < 8; count++) {
    const startMs = performance.now();
    await round();
    timesUs.push(((performance.now() - startMs) * 1000) / KERNELS_PER_ROUND);
  }
  console.log(median(timesUs.slice(2)));
}
