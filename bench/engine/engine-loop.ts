import { once } from 'node:events';
import { isMainThread } from 'node:worker_threads';
import { createEngine, type Engine, type EngineOptions, joinEngine } from 'queuescope';
import * as loop from './loop.ts';

type Options = loop.LoopOptions & Pick<EngineOptions, 'order'>;

async function measure(engine: Engine, { shape, hasValue }: Options): Promise<void> {
  const kernels = loop.kernelCodes(hasValue).map((code, index) => engine.kernel({ name: `k${index}`, code }));
  const buffers = Array.from({ length: loop.BUFFERS }, () => engine.buffer({ bytes: loop.BUFFER_BYTES }));
  const steps = loop.stepsOf(shape);
  const value = new Float32Array(1);
  await loop.printTimePerKernel(async () => {
    for (let count = 0; count < loop.KERNELS_PER_ROUND; count++) {
      const step = steps[count % steps.length];
      const input = buffers[step[0]];
      const output = buffers[step[1]];
      value[0] = count;
      engine.run(kernels[count & 1], {
        bindings: hasValue ? [input, output, value] : [input, output],
        workgroups: 1,
      });
    }
    await engine.finish();
  });
}

if (isMainThread) {
  const options: Options = JSON.parse(process.argv[2]);
  const engine = await createEngine({
    adapter: 'null',
    order: options.order,
    timing: options.isTimed ? 'kernel' : 'off',
  });
  if (options.onWorker) await once(engine.startWorker(import.meta.url, options), 'exit');
  else await measure(engine, options);
  await engine.close();
} else {
  const { engine, data } = await joinEngine<Options>();
  await measure(engine, data);
}
