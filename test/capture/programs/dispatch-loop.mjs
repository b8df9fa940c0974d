// The loops whose host time is compared with and without capture.
import { openDevice, shader } from './kit.mjs';

const PER_SUBMIT = 100;
const SUBMITS_PER_WAIT = 10;

/** In Node: CPU time, with the collector's threads and the writes to disk, on a backend that computes nothing. */
export default async function ({ loop, dispatches }) {
  const name = 'webgpu';
  navigator.gpu = (await import(name)).create(['backend=null']);
  const run = await prepareLoop(loop);
  await run(dispatches / 4);
  const start = process.cpuUsage();
  await run(dispatches);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / dispatches;
}

export async function prepareLoop(loop) {
  const requiredFeatures = loop === 'timedByHand' ? ['timestamp-query'] : [];
  const { device, buffer, pipeline, bind, submit, read } = await openDevice({ requiredFeatures });
  const kernel = pipeline('copy', shader(['read', 'read_write'], 'b[0] = a[0];'));
  const buffers = [buffer('ping'), buffer('pong')];
  const newGroup = (index) =>
    bind(kernel.getBindGroupLayout(0), { buffer: buffers[index % 2] }, { buffer: buffers[1 - (index % 2)] });
  const groups = [0, 1].map(newGroup);

  function inPass(encoder, count, groupAt, descriptor) {
    const pass = encoder.beginComputePass(descriptor);
    for (let index = 0; index < count; index++) {
      pass.setPipeline(kernel);
      pass.setBindGroup(0, groupAt(index));
      pass.dispatchWorkgroups(1);
    }
    pass.end();
  }

  const queries = 2 * PER_SUBMIT * SUBMITS_PER_WAIT;
  const querySet =
    requiredFeatures.length > 0 && device.createQuerySet({ type: 'timestamp', count: queries });
  const times = buffer('times', queries * 8, GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC);
  const burst = {
    kept: () => submit((encoder) => inPass(encoder, PER_SUBMIT, (index) => groups[index % 2])),
    remade() {
      for (let index = 0; index < PER_SUBMIT; index++)
        submit((encoder) => inPass(encoder, 1, () => newGroup(index)));
    },
    timedByHand: (round) =>
      submit((encoder) => {
        for (let index = 0; index < PER_SUBMIT; index++) {
          const query = 2 * (round * PER_SUBMIT + index);
          const timestampWrites = {
            querySet,
            beginningOfPassWriteIndex: query,
            endOfPassWriteIndex: query + 1,
          };
          inPass(encoder, 1, () => groups[index % 2], { timestampWrites });
        }
      }),
  }[loop];

  return async (dispatches) => {
    for (let done = 0; done < dispatches; done += PER_SUBMIT * SUBMITS_PER_WAIT) {
      for (let round = 0; round < SUBMITS_PER_WAIT; round++) burst(round);
      if (querySet) {
        submit((encoder) => encoder.resolveQuerySet(querySet, 0, queries, times, 0));
        await read(times, Float64Array);
      } else await device.queue.onSubmittedWorkDone();
    }
  };
}
