// Each workload named RULE.mjs or RULE.SHAPE.mjs has that rule's fault, or with the argument `fixed` has not.
// `// at fault` marks the line that the finding must name. A second argument multiplies the length of its loop.
export const isFixed = process.argv[2] === 'fixed';
const scale = Number(process.argv[3] ?? 1);

export const ELEMENTS = 64;

/** Adds `amount` to each element, after `rounds` of arithmetic that make it take time. */
export const addShader = ({ amount = '1.0', rounds = 0 } = {}) => `
  @group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(${ELEMENTS}) fn add(@builtin(global_invocation_id) id: vec3u) {
    var value = data[id.x];
    for (var round = 0; round < ${rounds}; round++) { value = sin(value) + 0.5; }
    data[id.x] = value + ${amount};
  }`;

/** Stands for the program's own work on the host. */
export function workFor(ms) {
  for (const endMs = performance.now() + ms; performance.now() < endMs;);
}

/**
 * Runs a step many times, and prints what the loop takes at the pace of its median step, for the benchmark. The
 * plain total would mostly show how often the system kept a software adapter's threads off a core.
 */
export async function loop(count, step) {
  const timesUs = [];
  for (let index = 0; index < count * scale; index++) {
    const startMs = performance.now();
    await step(index);
    timesUs.push((performance.now() - startMs) * 1000);
  }
  console.log(timesUs.sort((a, b) => a - b)[timesUs.length >> 1] * timesUs.length);
}
