// Prints the process's memory after each tenth of a long run. It needs --expose-gc.
import { createEngine } from 'queuescope';
import { BUFFER_BYTES, kernelCodes } from './loop.ts';

const commands = Number(process.argv[2]);
const engine = await createEngine({ adapter: 'null', timing: 'off' });
const kernel = engine.kernel({ name: 'step', code: kernelCodes(true)[0] });
// Read by every command and never written, which is the hard case for dependency tracking.
const weights = engine.buffer(new Float32Array(BUFFER_BYTES / 4));
const value = new Float32Array(1);
const samples: NodeJS.MemoryUsage[] = [];
for (let count = 1; count <= commands; count++) {
  const output = engine.buffer({ bytes: BUFFER_BYTES, zeroed: false });
  engine.run(kernel, { bindings: [weights, output, value], workgroups: 1 });
  engine.release(output);
  if (count % 1000 === 0) await engine.ready();
  if (count % (commands / 10) !== 0) continue;
  await engine.finish();
  globalThis.gc!();
  samples.push(process.memoryUsage());
}
await engine.close();
console.log(JSON.stringify(samples));
