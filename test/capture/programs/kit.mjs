/** A device, and shorthands for the calls that every test program makes. */
export async function openDevice(descriptor) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice(descriptor);
  const { STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

  const buffer = (label, size = 1024, usage = STORAGE | UNIFORM | INDIRECT | COPY_SRC | COPY_DST) =>
    device.createBuffer({ label, size, usage });
  const pipeline = (label, code, layout = 'auto') =>
    device.createComputePipeline({ label, layout, compute: { module: device.createShaderModule({ code }) } });
  const bind = (layout, ...resources) =>
    device.createBindGroup({
      layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });

  function encode(work) {
    const encoder = device.createCommandEncoder();
    work(encoder);
    return encoder.finish();
  }
  const submit = (work) => device.queue.submit([encode(work)]);

  function dispatch(encoder, kernel, resources, groups = 1) {
    const pass = encoder.beginComputePass();
    pass.setPipeline(kernel);
    pass.setBindGroup(0, bind(kernel.getBindGroupLayout(0), ...resources));
    pass.dispatchWorkgroups(groups);
    pass.end();
  }
  const run = (...args) => submit((encoder) => dispatch(encoder, ...args));

  async function read(source, Type = Uint32Array) {
    const staging = buffer('staging', source.size, MAP_READ | COPY_DST);
    submit((encoder) => encoder.copyBufferToBuffer(source, 0, staging, 0, source.size));
    await staging.mapAsync(GPUMapMode.READ);
    const values = [...new Type(staging.getMappedRange())];
    staging.destroy();
    return values;
  }
  return { device, buffer, pipeline, bind, encode, submit, dispatch, run, read };
}

/** WGSL with one `array<u32>` a binding, named a, b, c, with the given access. */
export function shader(accesses, body) {
  const bindings = accesses.map(
    (access, index) => `@group(0) @binding(${index}) var<storage, ${access}> ${'abcd'[index]}: array<u32>;`,
  );
  return `${bindings.join('\n')}\n@compute @workgroup_size(1) fn main() { ${body} }`;
}

export const INCREMENT = shader(['read_write'], 'a[0] += 1;');

/** Counts calls as a program that patches WebGPU for itself would see them. */
export function countCalls() {
  const counts = {};
  for (const type of [GPUDevice, GPUQueue, GPUBuffer, GPUCommandEncoder, GPUComputePassEncoder]) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(type.prototype))) {
      if (typeof value !== 'function' || name === 'constructor') continue;
      type.prototype[name] = function (...args) {
        counts[name] = (counts[name] ?? 0) + 1;
        return value.apply(this, args);
      };
    }
  }
  return counts;
}
