import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeEntry } from '../../main/package-paths.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';
import { kernelsOf, rowsOf } from './support/rows.ts';
import { serveSite } from './support/site.ts';

/** `await work(name)` runs one kernel of that name. */
const WORK = `import { INCREMENT, openDevice } from '/test/capture/programs/kit.mjs';
  async function work(name) {
    const { buffer, pipeline, run, read } = await openDevice();
    const counter = buffer('counter', 4);
    run(pipeline(name, INCREMENT), [counter]);
    return read(counter);
  }`;
const page = (script) => `<body><script type="module">${WORK}\n${script}</script>`;

async function serve(files) {
  const site = await serveSite(files);
  onTestFinished(site.close);
  return site;
}

async function record(url, options = [], env = {}) {
  const folder = scratchFolder();
  const path = join(folder, 'run.qscope');
  const run = await runCli(['record', url, '-o', path, '--headless', ...options], {
    env: { ...process.env, ...env },
  });
  return { ...run, path, trace: traceOfRecording(path) };
}

test('frames, every kind of worker, and the next page are captured from their first line', async () => {
  const other = await serve({ '/': page(`await work('foreign frame'); parent.postMessage('', '*');`) });
  const { origin } = await serve({
    '/': page(`
      const answer = (target) => new Promise((resolve) => (target.onmessage = resolve));
      await work('page');
      for (const src of ['/frame', '${other.origin.replace('localhost', '127.0.0.1')}']) {
        document.body.append(Object.assign(document.createElement('iframe'), { src }));
        await answer(window);
      }
      await answer(new Worker('/outer.js'));
      await answer(new SharedWorker('/shared.js', { type: 'module' }).port);
      await Promise.all([answer(new BroadcastChannel('done')), navigator.serviceWorker.register('/service.js', { type: 'module' })]);
      location = '/next';`),
    '/frame': page(`await work('frame'); parent.postMessage('', '*');`),
    '/outer.js': `new Worker(URL.createObjectURL(new Blob([\`
        const createBuffer = GPUDevice.prototype.createBuffer;
        navigator.gpu.requestAdapter().then((adapter) => adapter.requestDevice()).then((device) => {
          createBuffer.call(device, { label: 'nested blob worker', size: 4, usage: 8 });
          postMessage('');
        });\`]))).onmessage = () => postMessage('');`,
    '/shared.js': `${WORK} onconnect = async ({ ports }) => ports[0].postMessage(await work('shared worker'));`,
    '/service.js': `${WORK} oninstall = (event) => event.waitUntil(work('service worker').then(() => new BroadcastChannel('done').postMessage('')));`,
    '/next': page(`await work('next page'); close();`),
  });
  const { status, stderr, trace } = await record(origin, ['--duration', '100']);
  expect([status, stderr, trace.problems]).toEqual([0, '', []]);
  const names = kernelsOf(trace).map(({ name }) => name);
  expect(names.sort()).toEqual([
    'foreign frame',
    'frame',
    'next page',
    'page',
    'service worker',
    'shared worker',
  ]);
  expect(rowsOf(trace, 'spans').map(({ name }) => name)).toContain('Compile next page');
  expect(rowsOf(trace, 'resources').map(({ label }) => label)).toContain('nested blob worker');
});

test('locations go through source maps, and no secret of a URL is stored', async () => {
  const folder = scratchFolder();
  const library = {
    name: 'library',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^tensors$/ }, () => ({ path: join(folder, 'node_modules/tensors/index.js') }));
      onLoad({ filter: /tensors/ }, () => ({
        contents:
          'export const allocate = (device, label, usage) => device.createBuffer({ label, size: 4, usage });',
      }));
    },
  };
  const contents = `import { allocate } from 'tensors';
    const device: GPUDevice = await (await navigator.gpu.requestAdapter()).requestDevice();
    allocate(device, location.href, 8);
    allocate(device, 'weights.bin?key=hunter2', 0);
    performance.measure('fetch https://me:hunter2@example.com/model?hunter2#hunter2');
    await new Promise((resolve) => { device.onuncapturederror = resolve; device.queue.submit([]); });
    close();`;
  const { outputFiles } = await build({
    stdin: { contents, loader: 'ts', sourcefile: 'src/main.ts' },
    absWorkingDir: folder,
    outfile: 'app.js',
    plugins: [library],
    format: 'esm',
    bundle: true,
    minify: true,
    sourcemap: true,
    write: false,
  });
  const { origin } = await serve({
    '/': '<script type="module" src="/app.js?v=hunter2"></script>',
    '/app.js.map': outputFiles[0].text,
    '/app.js': outputFiles[1].text,
  });
  const { trace, path } = await record(`${origin.replace('//', '//me:hunter2@')}/?token=hunter2`, [
    '--duration',
    '100',
  ]);
  expect(rowsOf(trace, 'allocations').map(({ location }) => location)).toEqual(
    [3, 4].map((line) => `${origin}/src/main.ts:${line}`),
  );
  expect(trace.errors[0].message).toContain('"weights.bin"');
  expect(readFileSync(path, 'latin1')).not.toContain('hunter2');
});

test("the page's console passes through as text", async () => {
  const { origin } = await serve({
    '/': `<script>console.log('%d kernels', 3, [1, 2], { a: 1 }, '\\x1b[2J'); console.warn('careful'); throw new Error('oops');</script>
      <script>alert('hello'); onload = () => close();</script>`,
  });
  const { status, stdout, stderr } = await record(origin, ['--duration', '100']);
  expect([status, stdout]).toEqual([0, '3 kernels [ 1, 2 ] { a: 1 } \uFFFD[2J\n']);
  expect(stderr).toMatch(/^careful\nUncaught Error: oops\n.*\nalert: hello\n$/);
});

test('--duration ends the run, even of a page that is stuck', async () => {
  const { origin } = await serve({ '/': '<script>for (;;);</script>' });
  const { status, trace } = await record(origin, ['--duration', '0.5']);
  expect(status).toBe(0);
  expect(trace.lacks).toMatchObject([{ message: expect.stringContaining('no WebGPU device') }]);
  expect(isComplete(trace)).toBe(true);
});

test('a run is live, stops on request, and leaves no profile behind', async () => {
  const { origin } = await serve({ '/': page(`await work('live');`) });
  const [folder, temporary] = [scratchFolder(), scratchFolder()];
  const path = join(folder, 'run.qscope');
  const cli = spawn(process.execPath, [nodeEntry('cli'), 'record', origin, '-o', path, '--headless'], {
    env: { ...process.env, TMPDIR: temporary },
  });
  onTestFinished(() => void cli.kill('SIGKILL'));
  const recordings = () => readdirSync(folder).map((name) => traceOfRecording(join(folder, name)));
  await vi.waitFor(() => expect(recordings().flatMap(kernelsOf)[0].durationUs).toBeGreaterThan(0), {
    timeout: 100_000,
  });
  cli.kill('SIGINT');
  await once(cli, 'exit');
  expect(isComplete(traceOfRecording(path))).toBe(true);
  expect(readdirSync(temporary).filter((name) => name.startsWith('queuescope'))).toEqual([]);
});

test('a page sees no way to the recording or the disk', async () => {
  const home = scratchFolder();
  const { origin } = await serve({
    '/': page(`
      console.log(Object.getOwnPropertyNames(globalThis).filter((name) => /queuescope|^require$|^process$/i.test(name)).length);
      Object.assign(document.createElement('a'), { href: 'data:,text', download: 'dropped.txt' }).click();
      await work('after the download');
      close();`),
  });
  const { stdout } = await record(origin, ['--duration', '100'], { HOME: home });
  expect(stdout).toBe('0\n');
  expect(readdirSync(home, { recursive: true }).filter((name) => name.includes('dropped'))).toEqual([]);
});

test.each([
  ['a malformed batch', `'AAAA'`, /malformed batch/],
  ['a message past the limit', `'A'.repeat(17 << 20)`, /more than 16 MiB/],
])('%s stops the recording, which keeps what it had', async (_, payload, reason) => {
  const { origin } = await serve({
    '/': page(`await work('kept'); await globalThis[Symbol.for('queuescope.drain')]();
      Uint8Array.prototype.toBase64 = () => ${payload};
      await work('lost'); close();`),
  });
  const { status, stderr, trace } = await record(origin, ['--duration', '100']);
  expect(status).toBe(0);
  expect(stderr).toMatch(reason);
  expect(kernelsOf(trace).map(({ name }) => name)).toEqual(['kept']);
  expect(trace.problems).toEqual([{ line: null, message: expect.stringMatching(reason) }]);
});

test('a site that is down, or a missing browser, is one plain line', async () => {
  const site = await serveSite();
  site.close();
  const down = await runCli([
    'record',
    `${site.origin}/?token=hunter2`,
    '-o',
    join(scratchFolder(), 'a'),
    '--headless',
  ]);
  expect([down.status, down.stderr]).toEqual([
    1,
    `Could not open ${site.origin}/ (net::ERR_CONNECTION_REFUSED).\n`,
  ]);
  const env = { ...process.env, QUEUESCOPE_BROWSER: 'no-such-browser' };
  const missing = await runCli(['record', site.origin, '-o', join(scratchFolder(), 'b')], { env });
  expect([missing.status, missing.stderr]).toEqual([
    1,
    expect.stringMatching(/^No Chrome.*QUEUESCOPE_BROWSER.*\n$/),
  ]);
});
