// Invalid and unusual calls, each with what the program sees of it.
import { INCREMENT, openDevice } from './kit.mjs';

function* once(...items) {
  yield* items;
}

export default async function () {
  const { device, buffer, pipeline, bind, encode, submit, read } = await openDevice();
  const counter = buffer('counter', 4);
  const increment = pipeline('increment', INCREMENT);
  const layout = increment.getBindGroupLayout(0);
  const inPass = (work) =>
    submit((encoder) => {
      const pass = encoder.beginComputePass({ label: 'pass' });
      pass.setPipeline(increment);
      pass.setBindGroup(0, bind(layout, counter));
      pass.dispatchWorkgroups(1);
      work(pass, encoder);
    });
  const thenEnd = (work) => inPass((pass) => (work(pass), pass.dispatchWorkgroups(1), pass.end()));
  const mappable = () => buffer('mappable', 4, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  const entries = [{ binding: 0, resource: counter }];
  /** Tells a throw from a rejection. */
  async function requestDevice(descriptor) {
    return (await navigator.gpu.requestAdapter()).requestDevice(descriptor).then(
      ({ features }) => [...features].sort(),
      (error) => `rejected: ${error.message}`,
    );
  }

  const cases = {
    features: () => [
      [...device.features.keys()],
      device.features.size,
      device.features instanceof GPUSupportedFeatures,
    ],
    methods: () => [
      device.createBuffer.name,
      device.queue.submit.length,
      Object.keys(device),
      Reflect.ownKeys(counter),
    ],
    notAskedFor: () => {
      try {
        return device.createQuerySet({ type: 'timestamp', count: 2 });
      } catch (error) {
        return error.name;
      }
    },
    noArguments: () => device.queue.submit(),
    noEntries: () => device.createBindGroup({ layout }),
    numberAsDescriptor: () => device.createCommandEncoder().beginComputePass(1),
    noAttachments: () => device.createCommandEncoder().beginRenderPass({}),
    wrongReceiver: () => device.createCommandEncoder.call(counter),
    wrongObject: () => thenEnd((pass) => pass.setPipeline(counter)),
    noSize: () => thenEnd((pass) => pass.dispatchWorkgroups()),
    survivedThrow: () =>
      thenEnd((pass) => {
        try {
          pass.dispatchWorkgroupsIndirect();
        } catch {}
      }),
    tooManyGroups: () => thenEnd((pass) => pass.dispatchWorkgroups(1e8)),
    hugeGroupIndex: () => thenEnd((pass) => pass.setBindGroup(4e9, null)),
    unsetGroup: () => thenEnd((pass) => pass.setBindGroup(0, null)),
    strayOffset: () => thenEnd((pass) => pass.setBindGroup(0, bind(layout, counter), [256])),
    openDebugGroup: () => thenEnd((pass) => pass.pushDebugGroup('open')),
    strayPop: () => thenEnd((pass) => pass.popDebugGroup()),
    openPass: () => inPass(() => {}),
    endTwice: () => inPass((pass) => (pass.end(), pass.end())),
    dispatchAfterEnd: () => inPass((pass) => (pass.end(), pass.dispatchWorkgroups(1))),
    clearInPass: () => inPass((pass, encoder) => (encoder.clearBuffer(counter), pass.end())),
    passInPass: () => inPass((pass, encoder) => (encoder.beginComputePass().end(), pass.end())),
    noPipeline: () =>
      submit((encoder) => {
        const pass = encoder.beginComputePass();
        pass.dispatchWorkgroups(1);
        pass.end();
      }),
    submitTwice: () => {
      const commands = encode((encoder) => encoder.clearBuffer(buffer('cleared')));
      device.queue.submit([commands]);
      device.queue.submit([commands]);
    },
    copyPastEnd: () => submit((encoder) => encoder.copyBufferToBuffer(counter, 0, mappable(), 0, 8)),
    writePastEnd: () => device.queue.writeBuffer(counter, 0, new Uint8Array(8)),
    badUsage: () => buffer('useless', 4, 0).size,
    badShader: () => pipeline('broken', 'fn main( {').getBindGroupLayout(0).label,
    badShaderAsync: () =>
      device.createComputePipelineAsync({
        layout: 'auto',
        compute: { module: device.createShaderModule({ code: '@' }) },
      }),
    noModuleAsync: () => device.createComputePipelineAsync({ layout: 'auto', compute: {} }),
    unmappable: () => counter.mapAsync(GPUMapMode.READ),
    abortedMap: () => {
      const target = mappable();
      return Promise.all([target.mapAsync(GPUMapMode.READ), target.unmap()]);
    },
    setOfEntries: () => device.createBindGroup({ layout, entries: new Set(entries) }).label,
    inheritedEntries: () =>
      device.createBindGroup(Object.create({ layout, entries, label: 'inherited' })).label,
    iterators: () =>
      device.queue.submit(
        once(
          encode((encoder) => {
            const pass = encoder.beginComputePass();
            pass.setPipeline(
              pipeline(
                'from iterators',
                INCREMENT,
                device.createPipelineLayout({ bindGroupLayouts: once(explicit) }),
              ),
            );
            pass.setBindGroup(
              0,
              device.createBindGroup(Object.freeze({ layout: explicit, entries: once(...entries) })),
              once(),
            );
            pass.dispatchWorkgroups(1);
            pass.end();
          }),
        ),
      ),
    unknownFeature: async () =>
      (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures: ['teleport'] }),
    nullQueries: () => device.createCommandEncoder().beginComputePass({ timestampWrites: null }).end(),
    nullRenderQueries: () =>
      device.createCommandEncoder().beginRenderPass({ colorAttachments: [], timestampWrites: null }).end(),
    nullFeatures: () => requestDevice({ requiredFeatures: null }),
    setOfFeatures: () => requestDevice({ requiredFeatures: new Set(['timestamp-query']) }),
    // Dawn's Node binding aborts on this.
    throwingGetter: () =>
      globalThis.document &&
      requestDevice({
        get requiredFeatures() {
          throw new Error('from a getter');
        },
      }),
    reusedEntry: () => {
      const entry = { visibility: GPUShaderStage.COMPUTE, buffer: {} };
      function* refilled() {
        for (entry.binding of [0, 1]) yield entry;
      }
      device.createBindGroupLayout({ entries: refilled() });
    },
    iterableOnce: () => {
      const iterator = once(encode((encoder) => encoder.clearBuffer(buffer('cleared once'))));
      device.queue.submit({ [Symbol.iterator]: () => iterator });
    },
    otherDevice: async () => {
      const other = await openDevice();
      device.queue.submit([other.encode((encoder) => encoder.clearBuffer(other.buffer()))]);
      await read(counter);
      // Time for capture to read its queries, inside this error scope.
      await new Promise((resolve) => setTimeout(resolve, 30));
    },
    counter: () => read(counter),
    destroyed: async () => {
      thenEnd(() => {});
      const [early, late] = [mappable(), mappable()];
      const pending = early.mapAsync(GPUMapMode.READ);
      device.destroy();
      device.pushErrorScope('validation');
      buffer('useless', 4, 0);
      const afterwards = device.popErrorScope();
      const outcomes = await Promise.allSettled([
        pending,
        late.mapAsync(GPUMapMode.READ),
        device.lost,
        afterwards,
      ]);
      return outcomes.map(({ reason, value }) => reason?.name ?? value?.reason ?? value?.message);
    },
  };
  const explicit = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }],
  });

  const seen = {};
  for (const [name, attempt] of Object.entries(cases)) {
    device.pushErrorScope('validation');
    const outcome = await (async () => attempt())().catch((error) => `${error.name}: ${error.message}`);
    seen[name] = { outcome, error: (await device.popErrorScope())?.message };
  }
  return seen;
}
