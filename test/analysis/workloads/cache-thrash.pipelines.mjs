import { createEngine } from 'queuescope';
import { addShader, ELEMENTS, isFixed, loop } from './set-up.mjs';

const engine = await createEngine({ pipelineCacheCapacity: isFixed ? 4 : 3 });
const layers = ['sin', 'cos', 'abs', 'tanh'].map((name) =>
  engine.kernel({ name, code: addShader({ amount: `${name}(value)` }) }),
);
const data = engine.buffer(new Float32Array(ELEMENTS));
await loop(8, async () => {
  for (const layer of layers) engine.run(layer, { bindings: [data], workgroups: 1 }); // at fault
  await engine.finish();
});
await engine.close();
