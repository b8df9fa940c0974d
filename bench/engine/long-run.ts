// Prints the process's memory, in MiB, after a tenth of the commands and after all of them.
import { createEngine } from 'queuescope';
import { BUFFER_BYTES, kernelCodes } from './loop.ts';

const commands = Number(process.argv[2]);
const awaits = process.argv[3] === 'awaits';
const engine = await createEngine({ adapter: 'null', timing: 'off' });
const kernel = engine.kernel({ name: 'step', code: kernelCodes(true)[0] });
// Read by every command and never written, which is the hard case for dependency tracking.
const weights = engine.buffer(new Float32Array(BUFFER_BYTES / 4));
const value = new Float32Array(1);
const sizesMiB: number[] = [];
for (let count = 1; count <= commands; count++) {
  const output = engine.buffer({ bytes: BUFFER_BYTES, zeroed: false });
  engine.run(kernel, { bindings: [weights, output, value], workgroups: 1 });
  engine.release(output);
  if (awaits && count % 1000 === 0) await engine.ready();
  if (count === commands / 10 || count === commands) sizesMiB.push(process.memoryUsage.rss() / 2 ** 20);
}
await engine.close();
console.log(JSON.stringify(sizesMiB));
