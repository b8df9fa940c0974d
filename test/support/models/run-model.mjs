// A workload for `queuescope record`: run-model.mjs tfjs|ort-jsep|ort-native [STEPS]
import { loadModel } from './load-model.mjs';

const [name = 'tfjs', steps = 20] = process.argv.slice(2);
const model = await loadModel(name);
let scores;
for (let step = 0; step < steps; step++) {
  const start = performance.now();
  scores = await model.step();
  performance.measure('step', { start });
}
console.log(JSON.stringify(scores));
