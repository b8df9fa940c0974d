import { createEngine } from 'queuescope';
import { addShader, ELEMENTS, isFixed } from './set-up.mjs';

const engine = await createEngine({ order: isFixed ? 'waves' : 'out-of-order' });
const add = engine.kernel({ name: 'add', code: addShader() });
const chains = Array.from({ length: 4 }, () => engine.buffer(new Float32Array(ELEMENTS)));
for (const data of chains) {
  for (let link = 0; link < 5; link++) engine.run(add, { bindings: [data], workgroups: 1 }); // at fault
}
await engine.close();
