import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nodeEntry, packageRoot } from '../../main/package-paths.ts';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';
import { sources } from './kernels.mjs';

async function record(script: string) {
  const folder = scratchFolder();
  const output = join(folder, 'run.qscope');
  const result = await runCli(['record', script, '-o', output], {
    env: { ...process.env, QUEUESCOPE_HOME: folder },
  });
  return { ...result, trace: traceOfRecording(output) };
}

/** Enqueues three kernels, and then does what `ending` says. */
function recordEndingWith(ending: string, order = 'out-of-order') {
  const script = join(scratchFolder(), 'program.mjs');
  writeFileSync(
    script,
    `import { createEngine } from 'queuescope';
    const engine = await createEngine({ order: '${order}' });
    const buffer = engine.buffer({ bytes: 16 });
    const kernel = engine.kernel(${JSON.stringify(sources.bump)});
    for (let count = 0; count < 3; count++) engine.run(kernel, { bindings: [buffer], workgroups: 1 });
    ${ending}`,
  );
  return record(script);
}

const timedCommands = ({ commands }) =>
  commands.durationUs.subarray(0, commands.count).filter((us) => us > 0).length;

test.each([
  ['forgets to close', '', 'out-of-order', 0],
  ['forgets to close', '', 'waves', 0],
  ['calls process.exit', 'process.exit(3);', 'waves', 3],
  ['throws', 'throw new Error("oops");', 'in-order', 1],
])(
  'a program that %s is still recorded whole, once, and timed (%j, %s)',
  async (_, ending, order, exitStatus) => {
    const { status, trace } = await recordEndingWith(ending, order);
    expect([status, trace.commands.count, trace.edges.count, timedCommands(trace)]).toEqual([
      exitStatus,
      3,
      2,
      3,
    ]);
  },
);

test('a program that waits for its own user event ends with an error instead of hanging', async () => {
  const { status, stderr } = await recordEndingWith(
    'await engine.clear(buffer, { waitFor: [engine.userEvent()] });',
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('A user event was never completed')]);
});

test('a failure that the program never waited for still fails it', async () => {
  const { status, stderr } = await recordEndingWith('engine.clear(engine.buffer({ bytes: 2 ** 45 }));');
  expect([status, stderr]).toEqual([1, expect.stringContaining('no memory')]);
});

test('times reach the recording while a program never lets the event loop turn', async () => {
  const { trace } = await recordEndingWith(`
    const { readFileSync } = await import('node:fs');
    while (!readFileSync(process.env.QUEUESCOPE_RECORDING).includes('"timings"')) {
      engine.clear(buffer);
      engine.flush();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
    process.kill(process.pid, 'SIGKILL');`);
  expect(timedCommands(trace)).toBeGreaterThan(0);
});

test('an idle engine leaves the event loop with nothing to do', async () => {
  const { stdout } = await recordEndingWith(`
    await engine.read(buffer);
    const isBusy = () => process.getActiveResourcesInfo().includes('Immediate');
    for (let calm = 0; calm < 5; calm = isBusy() ? 0 : calm + 1) await new Promise((wake) => setTimeout(wake, 20));
    console.log('idle');`);
  expect(stdout).toBe('idle\n');
});

test('the demo checks its result, and has something for every view', async () => {
  const { status, stdout, trace } = await record(join(packageRoot, 'examples/demo.ts'));
  expect([status, stdout]).toEqual([0, expect.stringContaining('1200 pictures match')]);
  expect(timedCommands(trace)).toBe(trace.commands.count);
  expect(trace.commands.flags.some((flags) => flags & CommandFlag.barrier)).toBe(true);
  expect(trace.caches.map(({ name }) => name)).toContain('vignettes');
  expect(trace.errors).toEqual([]);
});

test.each([
  ['shared-matrix', /none was lost/, 5],
  ['thread-caches', /thread-local: 18 tables built.*\nshared: \d+ tables built/, 7],
])('the %s example checks its result, with a track for each thread', async (name, output, threads) => {
  const { status, stdout, trace } = await record(join(packageRoot, `examples/${name}.ts`));
  expect([status, stdout]).toEqual([0, expect.stringMatching(output)]);
  const kinds = trace.tracks.kind.subarray(0, trace.tracks.count);
  expect(kinds.filter((kind) => kind === TrackKind.thread)).toHaveLength(threads);
});

test('a run with engines of several orders claims none, and lists each configuration', async () => {
  const { trace } = await record(join(packageRoot, 'examples/conv-net.ts'));
  expect(trace.info.order).toBeNull();
  const orders = trace.properties.filter(({ key }) => key === 'order').map(({ value }) => value);
  expect(orders).toEqual(['in-order', 'out-of-order', 'waves']);
});

const probe = (env) =>
  spawnSync(process.execPath, [nodeEntry('probe-adapter')], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });

test.runIf(process.platform === 'linux')(
  'SwiftShader is found unaided, in silence, and labelled as software',
  () => {
    const { stdout, stderr } = probe({ QUEUESCOPE_ADAPTER: 'software', VK_DRIVER_FILES: '' });
    expect([JSON.parse(stdout), stderr]).toEqual([
      { name: 'SwiftShader', backend: 'vulkan', software: true },
      '',
    ]);
  },
);

test.runIf(process.platform === 'linux')(
  "the user's choice of drivers stands, and no adapter is a clear error",
  () => {
    const { status, stdout, stderr } = probe({ VK_DRIVER_FILES: join(scratchFolder(), 'missing.json') });
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/No WebGPU adapter was found.*missing\.json\. Install.*\n$/);
  },
);
