import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packageRoot } from '../../main/package-paths.ts';
import { firstLine } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';

const run = promisify(execFile);
const INSTALL_TIMEOUT_MS = 900_000;

const workload = `import { createEngine } from 'queuescope';
const engine = await createEngine({ order: 'out-of-order' });
const data = engine.buffer(new Float32Array([1, 2, 3]));
const code: string = \`@group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) { data[i] *= 2; }\`;
engine.run(engine.kernel({ name: 'double', code }), { bindings: [data], workgroups: 1 });
console.log(new Float32Array(await engine.read(data)).join());
// @ts-expect-error Fails the check if the types are missing, and so accept anything.
engine.noSuchMethod?.();
await engine.close();
`;

/** A copy of the sources, since packing builds, and other tests are using the checkout's build. */
function copyOfSources() {
  const copy = join(scratchFolder(), 'sources');
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: packageRoot,
  });
  for (const file of String(listed).split('\0')) {
    if (file !== '' && existsSync(join(packageRoot, file))) cpSync(join(packageRoot, file), join(copy, file));
  }
  return copy;
}

async function tarball() {
  const cwd = copyOfSources();
  symlinkSync(join(packageRoot, 'node_modules'), join(cwd, 'node_modules'));
  const { stdout } = await run('npm', ['pack', '--silent'], { cwd });
  return join(cwd, stdout.trim().split('\n').at(-1)!);
}

async function gitUrl() {
  const cwd = copyOfSources();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Copy']])
    await run('git', args, { cwd });
  return `git+${pathToFileURL(cwd)}`;
}

describe.each([
  ['npm pack', tarball],
  ['a git URL', gitUrl],
])('installed from %s', (_, source) => {
  it('records, reports, has types and serves', { timeout: INSTALL_TIMEOUT_MS }, async () => {
    const cwd = join(scratchFolder(), 'project');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    writeFileSync(join(cwd, 'double.ts'), workload);
    await run('npm', ['install', '--prefer-offline', '--no-audit', await source()], { cwd });

    const bin = join(cwd, 'node_modules/.bin/queuescope');
    const options = { cwd, env: { ...process.env, QUEUESCOPE_HOME: cwd, DISPLAY: '', WAYLAND_DISPLAY: '' } };
    expect((await run(bin, ['record', 'double.ts', '-o', 'run.qscope'], options)).stdout).toBe('2,4,6\n');
    const report = JSON.parse((await run(bin, ['report', 'run.qscope', '--json'], options)).stdout);
    expect(report.kernels.byName).toMatchObject([{ name: 'double', count: 1 }]);

    const tsc = join(packageRoot, 'node_modules/.bin/tsc');
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'];
    for (const lib of ['es2023', 'es2023,dom'])
      await run(tsc, [...flags, '--lib', lib, 'double.ts'], options);

    const app = spawn(bin, ['run.qscope'], options);
    const exited = once(app, 'exit');
    onTestFinished(async () => void (app.kill() && (await exited)));
    expect(await firstLine(app.stderr)).toMatch(/^There is no display, so Queuescope is serving/);
    expect(await (await fetch(await firstLine(app.stdout))).text()).toContain('<title>Queuescope</title>');
  });
});
