// Runs programs that a test generated. Each dispatch has a workgroup count of its own, to be found in a driver's log.
import { openDevice } from './kit.mjs';

const SPACES = {
  uniform: 'uniform',
  read: 'storage, read',
  idle: 'storage, read_write',
  write: 'storage, read_write',
};

export default async function ({ programs }) {
  const { device, buffer, pipeline, bind } = await openDevice();
  const kernels = new Map();
  function kernelFor(ways) {
    const bindings = ways.map(
      (way, index) => `@group(0) @binding(${index}) var<${SPACES[way]}> b${index}: vec4u;`,
    );
    const body = ways.map((way, index) => (way === 'write' ? `b${index}.x = 1;` : `_ = b${index}.x;`));
    const code = `${bindings.join('')} @compute @workgroup_size(1) fn main() { ${body.join('')} }`;
    if (!kernels.has(code)) kernels.set(code, pipeline(ways.join(), code));
    return kernels.get(code);
  }

  let groups = 1;
  for (const steps of programs) {
    const buffers = Array.from({ length: 6 }, (_, index) => buffer(`buffer ${index}`));
    let encoder = device.createCommandEncoder();
    let pass = null;
    const endPass = () => (pass?.end(), (pass = null));
    for (const { kind, targets, ways, offset } of [...steps, { kind: 'wait', targets: [] }]) {
      const [first, second] = targets.map((index) => buffers[index]);
      if (kind === 'dispatch') {
        const kernel = kernelFor(ways.slice(0, targets.length));
        pass ??= encoder.beginComputePass();
        pass.setPipeline(kernel);
        pass.setBindGroup(
          0,
          bind(
            kernel.getBindGroupLayout(0),
            ...targets.map((index) => ({ buffer: buffers[index], offset, size: 16 })),
          ),
        );
        pass.dispatchWorkgroups(++groups);
        continue;
      }
      endPass();
      if (kind === 'copy') encoder.copyBufferToBuffer(first, offset, second, offset, 1024 - offset);
      else if (kind === 'clear') encoder.clearBuffer(first, offset);
      else {
        device.queue.submit([encoder.finish()]);
        encoder = device.createCommandEncoder();
        // Whether Dawn stages a write depends on whether the buffer is idle, so that is made certain.
        if (kind !== 'submit') await device.queue.onSubmittedWorkDone();
        if (kind === 'write') device.queue.writeBuffer(first, offset, new Uint8Array(1024 - offset));
      }
    }
  }
}
