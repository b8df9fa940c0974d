import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packageRoot } from '../../main/package-paths.ts';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';
import { kernelsOf, rowsOf } from './support/rows.ts';

const KIT = pathToFileURL(join(packageRoot, 'test/capture/programs/kit.mjs'));
/** Leaves `work(n)`, which submits n kernels, and `finished()`. */
const SET_UP = `
  const { openDevice, INCREMENT } = await import('${KIT}');
  const { device, buffer, pipeline, run, read } = await openDevice();
  const [counter, increment] = [buffer('counter', 4), pipeline('increment', INCREMENT)];
  const work = (count) => { while (count--) run(increment, [counter]); };
  const finished = () => read(counter);`;

async function record(files, command = null, folder = scratchFolder()) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const target = command ? ['--', ...command] : [Object.keys(files)[0]];
  const run = await runCli(['record', '-o', 'run.qscope', ...target], { cwd: folder });
  const trace = traceOfRecording(join(folder, 'run.qscope'));
  const kernels = kernelsOf(trace);
  return {
    ...run,
    trace,
    folder,
    counts: [kernels.length, kernels.filter(({ durationUs }) => durationUs >= 0).length],
  };
}

test.each([
  ['the end of the script', '', 0],
  ['process.exit', 'process.exit(7);', 7],
  ['an uncaught error', 'throw new Error("oops");', 1],
  ['an ignored rejection', 'counter.mapAsync(GPUMapMode.READ);', 1],
  ['device.destroy', 'device.destroy(); process.exit(0);', 0],
])('every kernel and its time survive %s, and so does the status', async (_, ending, status) => {
  const run = await record({ 'app.mjs': `${SET_UP} work(50); ${ending}` });
  expect([run.status, run.counts]).toEqual([status, [50, 50]]);
});

test('a program that never yields, and is then killed, keeps all but its last moments', async () => {
  const { trace, stdout, counts } = await record({
    'app.mjs': `${SET_UP}
      const submittedMs = [];
      for (const endMs = performance.now() + 600; performance.now() < endMs; submittedMs.push(performance.now())) {
        work(1);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
      (await import('node:fs')).writeSync(1, String(submittedMs.filter((ms) => ms < submittedMs.at(-1) - 100).length));
      process.kill(process.pid, 'SIGKILL');`,
  });
  expect(Number(stdout)).toBeGreaterThan(0);
  expect(counts[0]).toBeGreaterThanOrEqual(Number(stdout));
  expect(counts[1]).toBeGreaterThan(0);
  expect(trace.cutShort).toBe(true);
});

test("reading times in a loop that never yields loses none of the program's rejections", async () => {
  const { stdout } = await record({
    'app.mjs': `${SET_UP}
      device.pushErrorScope('validation');
      const refused = counter.mapAsync(GPUMapMode.READ).catch(({ name }) => name);
      for (const endMs = performance.now() + 150; performance.now() < endMs; ) work(1);
      console.log(await refused);`,
  });
  expect(stdout).toBe('OperationError\n');
});

test('a submit right before a hang is kept', async () => {
  const { counts } = await record({ 'app.mjs': `${SET_UP} work(3); process.kill(process.pid, 'SIGKILL');` });
  expect(counts[0]).toBe(3);
});

test('shared memory can be uploaded, as in a page', async () => {
  const { stdout } = await record({
    'app.mjs': `${SET_UP}
      const shared = new Uint32Array(new SharedArrayBuffer(12));
      shared.set([5, 6, 7]);
      const [both, texture] = [buffer('both', 8), device.createTexture({ size: [1], format: 'r32uint', usage: 3 })];
      device.queue.writeBuffer(both, 4, shared, 1, 1);
      device.queue.writeTexture({ texture }, shared, { offset: 8 }, [1]);
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture }, { buffer: both }, [1]);
      device.queue.submit([encoder.finish()]);
      console.log(await read(both));`,
  });
  expect(stdout).toBe('[ 7, 6 ]\n');
});

test('CommonJS that sets up WebGPU for itself is captured', async () => {
  const { counts, stdout } = await record({
    'app.cjs': `const { create, globals } = require('webgpu');
      Object.assign(globalThis, globals);
      globalThis.navigator = { gpu: create(['disable-dawn-features=lazy_clear_resource_on_first_use']) };
      (async () => { ${SET_UP} work(4); console.log(await finished()); })();`,
  });
  expect([stdout, counts]).toEqual(['[ 4 ]\n', [4, 4]]);
});

test("a program's own copy of webgpu is captured", async () => {
  const folder = scratchFolder();
  const [ours, theirs] = [packageRoot, folder].map((root) => join(root, 'node_modules/webgpu'));
  const addon = join(
    'dist',
    `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`,
  );
  for (const path of ['package.json', addon])
    cpSync(join(ours, path), join(theirs, path), { recursive: true });
  writeFileSync(
    join(theirs, 'index.js'),
    `console.log('own copy');\n${readFileSync(join(ours, 'index.js'))}`,
  );
  const { counts, stdout } = await record({ 'app.mjs': `${SET_UP} work(2);` }, null, folder);
  expect([stdout, counts]).toEqual(['own copy\n', [2, 2]]);
});

test('a location is in the TypeScript source, past the frames of libraries', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules/tensors'), { recursive: true });
  const { trace } = await record(
    {
      'app.ts': `import { allocate } from 'tensors';
        interface Erased {
          line: number;
        }
        const device: GPUDevice = await (await navigator.gpu.requestAdapter()).requestDevice();
        allocate(device);`,
      'node_modules/tensors/index.js':
        'exports.allocate = (device) => device.createBuffer({ size: 4, usage: 8 });',
    },
    null,
    folder,
  );
  expect(rowsOf(trace, 'allocations').map(({ location }) => location)).toEqual([
    `${join(folder, 'app.ts')}:6`,
  ]);
});

test('every process that a command starts is captured', async () => {
  const { status, counts, trace } = await record(
    {
      'package.json': JSON.stringify({ scripts: { test: 'node app.mjs 2 && node app.mjs 3' } }),
      'app.mjs': `${SET_UP} work(Number(process.argv[2]));`,
    },
    ['npm', 'test'],
  );
  expect([status, counts, trace.problems]).toEqual([0, [5, 5], []]);
  expect(rowsOf(trace, 'tracks').filter(({ kind }) => kind === TrackKind.queue)).toHaveLength(2);
});

test('workers can be terminated as soon as they have answered', async () => {
  const { status, stdout, counts, trace } = await record({
    'app.mjs': `import { Worker } from 'node:worker_threads';
      import { once } from 'node:events';
      for (let round = 0; round < 3; round++) {
        const worker = new Worker(new URL('worker.mjs', import.meta.url));
        console.log(...(await once(worker, 'message')));
        await worker.terminate();
      }`,
    'worker.mjs': `import { parentPort } from 'node:worker_threads';
      ${SET_UP} work(20); parentPort.postMessage(await finished()); setInterval(() => {}, 1000);`,
  });
  expect([status, stdout, counts]).toEqual([0, '[ 20 ]\n'.repeat(3), [60, 60]]);
  expect(rowsOf(trace, 'tracks').filter(({ name }) => name.startsWith('Worker'))).toHaveLength(3);
});

test('a rejected submit is marked, and its commands have no times or edges', async () => {
  const { trace, counts } = await record({ 'app.mjs': `${SET_UP} work(1); counter.destroy(); work(1);` });
  expect(counts).toEqual([2, 1]);
  expect(kernelsOf(trace).map(({ flags }) => Boolean(flags & CommandFlag.failed))).toEqual([false, true]);
  expect(trace.edges.count).toBe(0);
  expect(trace.errors).toMatchObject([{ message: expect.stringContaining('destroyed') }]);
});

test('a program that has no use for WebGPU does not load Dawn', async () => {
  const { stdout, stderr, trace } = await record({
    'app.mjs': `console.log('gpu' in navigator, process.report.getReport().sharedObjects.some((path) => path.endsWith('dawn.node')));`,
  });
  expect([stdout, stderr, trace.tracks.count]).toEqual(['true false\n', '', 0]);
});

test('an engine workload is recorded once', async () => {
  const { counts, trace } = await record({
    'app.mjs': `import { createEngine } from 'queuescope';
      import { INCREMENT } from '${KIT}';
      const engine = await createEngine();
      const counter = engine.buffer({ bytes: 4 });
      engine.run(engine.kernel({ name: 'increment', code: INCREMENT }), { bindings: [counter], workgroups: 1 });
      await engine.read(counter);
      await engine.close();`,
  });
  expect([counts, trace.info.barriers]).toEqual([[1, 1], 'engine']);
});
