// Makes, reuses and remakes each kind of object.
import { INCREMENT, openDevice } from './kit.mjs';

export default async function () {
  performance.measure('before the device', { start: 0, duration: 1 });
  const { device, buffer, bind, submit, read } = await openDevice();
  const code = `override size = 2u; ${INCREMENT.replace('(1)', '(size, 3)')}`;
  const module = device.createShaderModule({ code });
  const labelled = device.createShaderModule({ code, label: 'from the module' });
  const pipelines = [
    device.createComputePipeline({ layout: 'auto', compute: { module }, label: 'its own' }),
    device.createComputePipeline({ layout: 'auto', compute: { module: labelled, entryPoint: 'main' } }),
    await device.createComputePipelineAsync({ layout: 'auto', compute: { module, constants: { size: 4 } } }),
  ];

  buffer('scratch', 256).destroy();
  const data = buffer('data', 256);
  const other = buffer('https://user:hunter2@example.com/weights.bin?token=hunter2', 256);
  for (let round = 0; round < 2; round++) device.queue.writeBuffer(data, 0, new Float32Array(16), 4, 8);
  device.createBuffer({ size: 64, usage: GPUBufferUsage.STORAGE, mappedAtCreation: true }).unmap();

  const groups = pipelines.map((pipeline) => bind(pipeline.getBindGroupLayout(0), data));
  const again = bind(pipelines[0].getBindGroupLayout(0), { buffer: data, offset: 0, size: 256 });
  const start = performance.now();
  submit((encoder) => {
    const pass = encoder.beginComputePass();
    for (const [index, group] of [...groups, again, again].entries()) {
      pass.setPipeline(pipelines[index] ?? pipelines[0]);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(index + 1, 2);
    }
    pass.end();
  });
  await read(data);
  performance.measure('work', { start });
  other.destroy();
  buffer('invalid', 4, 0);
  await device.queue.onSubmittedWorkDone();

  const second = await openDevice({ label: 'second' });
  await second.read(second.buffer('elsewhere', 8));
}
