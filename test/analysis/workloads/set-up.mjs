// Each workload beside this file has the fault that it is named after, or with the argument `fixed` has
// not. `// at fault` marks the line that the finding must name.
export const isFixed = process.argv[2] === 'fixed';

export const ELEMENTS = 64;

/** Adds `amount` to each element, after `rounds` of arithmetic that make it take time. */
export const addShader = ({ amount = '1.0', rounds = 0 } = {}) => `
  @group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(${ELEMENTS}) fn add(@builtin(global_invocation_id) id: vec3u) {
    var value = data[id.x];
    for (var round = 0; round < ${rounds}; round++) { value = sin(value) + 0.5; }
    data[id.x] = value + ${amount};
  }`;

/**
 * Runs a step many times, and prints what the loop takes at the pace of its median step, for the benchmark. The
 * plain total would mostly show how often the system kept a software adapter's threads off a core.
 */
export async function loop(count, step) {
  const timesUs = [];
  for (let index = 0; index < count; index++) {
    const startMs = performance.now();
    await step(index);
    timesUs.push((performance.now() - startMs) * 1000);
  }
  console.log(timesUs.sort((a, b) => a - b)[count >> 1] * count);
}
