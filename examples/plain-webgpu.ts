// Plain WebGPU
// An ordinary WebGPU program that knows nothing of Queuescope. It smooths a signal in 40 steps, and makes
// two common mistakes on the way: a new bind group for every step, and a readback after each one.

// Queuescope gives Node the `navigator.gpu` that a page has.
declare const navigator: { gpu: GPU };

const SAMPLES = 1 << 16;
const STEPS = 40;

const adapter = await navigator.gpu.requestAdapter();
if (adapter === null) throw new Error('No WebGPU adapter was found.');
const device = await adapter.requestDevice();

const code = `
  @group(0) @binding(0) var<storage, read> before: array<f32>;
  @group(0) @binding(1) var<storage, read_write> after: array<f32>;

  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    let n = arrayLength(&before);
    after[id.x] = (before[(id.x + n - 1) % n] + before[id.x] + before[(id.x + 1) % n]) / 3;
  }`;
const module = device.createShaderModule({ code });
const pipeline = device.createComputePipeline({ label: 'smooth', layout: 'auto', compute: { module } });

const size = SAMPLES * 4;
const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
const signals = ['ping', 'pong'].map((label) => device.createBuffer({ label, size, usage }));
const result = device.createBuffer({
  label: 'result',
  size,
  usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
});
device.queue.writeBuffer(signals[0], 0, Float32Array.of(1));

let sum = 0;
for (let step = 0; step < STEPS; step++) {
  const entries = signals.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(SAMPLES / 64);
  pass.end();
  encoder.copyBufferToBuffer(signals[1], 0, result, 0, size);
  device.queue.submit([encoder.finish()]);

  await result.mapAsync(GPUMapMode.READ);
  sum = new Float32Array(result.getMappedRange()).reduce((total, sample) => total + sample);
  result.unmap();
  signals.reverse();
}

if (Math.abs(sum - 1) > 1e-3) throw new Error(`Smoothing must keep the sum at 1, and it is ${sum}.`);
console.log(`The sum is still ${sum.toFixed(3)} after ${STEPS} steps.`);
for (const buffer of [...signals, result]) buffer.destroy();
device.destroy();

export {};
