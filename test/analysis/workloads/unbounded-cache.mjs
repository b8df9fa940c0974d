import { createEngine } from 'queuescope';
import { addShader, ELEMENTS, isFixed } from './set-up.mjs';

const engine = await createEngine();
const add = engine.kernel({ name: 'add', code: addShader() });
const scratch = engine.takeAndReturnCache({ name: 'scratch', capacity: isFixed ? 4 : 'unbounded' });
for (let request = 0; request < 80; request++) {
  for (let layer = 0; layer < 3; layer++) {
    const lease = scratch.take(`request ${request}`, () => engine.buffer({ bytes: ELEMENTS * 4 })); // at fault
    engine.run(add, { bindings: [lease.value], workgroups: 1 });
    scratch.giveBack(lease);
  }
  await engine.finish();
}
await engine.close();
