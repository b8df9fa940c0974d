import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isComplete } from '../../trace/model/trace.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';

/** Writes the files into a folder far from any node_modules, and runs `record` there. */
async function record(files: Record<string, string>, args: string[]) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const result = await runCli(['record', ...args], { cwd, env: { ...process.env, QUEUESCOPE_HOME: cwd } });
  return { ...result, cwd, trace: () => traceOfRecording(join(cwd, 'run.qscope')) };
}

const toFile = ['-o', 'run.qscope'];

describe('record', () => {
  it('passes arguments, output and exit status through', async () => {
    const script = `console.log(process.argv.slice(2).join('|')); console.error('careful'); process.exit(7);`;
    const run = await record({ 'a.mjs': script }, ['a.mjs', ...toFile, '--', '-o', 'two words']);
    expect(run).toMatchObject({ stdout: '-o|two words\n', stderr: 'careful\n', status: 7 });
    expect(run.trace().end).toEqual({ exitCode: 7, signal: null });
    expect(run.trace().info.title).toBe('a.mjs');
    expect(isComplete(run.trace())).toBe(true);
  });

  const show = 'console.log(typeof createEngine, typeof create);';
  const imports = `import { createEngine } from 'queuescope'; import { create } from 'webgpu';\n`;
  const requires = `const { createEngine } = require('queuescope'); const { create } = require('webgpu');\n`;
  it.each([
    ['a.mjs', imports + show],
    ['a.js', imports + show],
    ['a.cjs', requires + show],
    ['a.ts', `${imports}const n: number = await Promise.resolve(1);\n${show}`],
    ['a.mts', `${imports}enum Kind { One }\n${show}`],
    ['b.ts', `${requires}const here: string = __dirname;\n${show}`],
  ])('lends queuescope and webgpu to %s', async (name, text) => {
    const run = await record({ [name]: text }, [name, ...toFile]);
    expect(run).toMatchObject({ stdout: 'function function\n', stderr: '', status: 0 });
  });

  it("prefers the script's own copy of a package", async () => {
    const files = {
      'node_modules/webgpu/index.js': 'exports.whose = "own";',
      'a.mjs': `import { whose } from 'webgpu'; console.log(whose);`,
    };
    expect((await record(files, ['a.mjs', ...toFile])).stdout).toBe('own\n');
  });

  it('runs TypeScript in imports and worker threads', async () => {
    const files = {
      'double.ts': 'export const double = (n: number): number => n * 2;',
      'a.ts': `import { isMainThread, Worker } from 'node:worker_threads';
        import { double } from './double.js';
        import 'queuescope';
        if (isMainThread) new Worker(new URL(import.meta.url));
        else console.log(double(21 as number));`,
    };
    expect(await record(files, ['a.ts', ...toFile])).toMatchObject({ stdout: '42\n', status: 0 });
  });

  it('runs any command, and keeps its later arguments out of the recording', async () => {
    const files = {
      'package.json': '{ "scripts": { "test": "node a.mjs" } }',
      'a.mjs': imports + show,
    };
    const run = await record(files, [...toFile, '--', 'npm', 'test', '--silent', '--', '--key=s3cret']);
    expect(run).toMatchObject({ stdout: 'function function\n', status: 0 });
    expect(run.trace().info.title).toBe('npm test');
    expect(readFileSync(join(run.cwd, 'run.qscope'), 'latin1')).not.toContain('s3cret');
  });

  it('saves among the runs when no file is named', async () => {
    const run = await record({ 'a.mjs': '' }, ['a.mjs']);
    const [name] = readdirSync(join(run.cwd, 'runs'));
    expect(run.stderr).toBe(`Recorded to ${join(run.cwd, 'runs', name)}\n`);
  });

  it('replaces an earlier recording, whatever its name', async () => {
    const { cwd } = await record({ 'a.mjs': '', 'b.mjs': '' }, ['a.mjs', '-o', 'latest']);
    expect((await runCli(['record', 'b.mjs', '-o', 'latest'], { cwd })).status).toBe(0);
    expect(traceOfRecording(join(cwd, 'latest')).info.title).toBe('b.mjs');
  });

  it('stops a workload after --duration', async () => {
    const run = await record({ 'a.mjs': 'for (;;);' }, ['a.mjs', ...toFile, '--duration', '0.3']);
    expect(run.status).toBe(0);
    expect(run.trace().end?.signal).toBe('SIGTERM');
  });

  it.each([
    [['missing.mjs', ...toFile], 'missing.mjs: no such file or directory.'],
    [['.', ...toFile], '. is a folder. Name a script in it.'],
    [['a.mjs', '-o', './a.mjs'], './a.mjs is also the input. Choose another name for the output.'],
    [['a.mjs', '-o', 'nowhere/run.qscope'], 'nowhere/run.qscope: no such file or directory.'],
    [
      ['-o', 'a.mjs', '--', 'node'],
      'a.mjs exists and is not a recording. Choose another name for the output.',
    ],
    [['a.mjs', '-o', '-'], "Standard output is the workload's. Name a file to record to."],
    [[...toFile, '--', 'no-such-program'], 'no-such-program: no such command.'],
  ])('refuses %j in one line, and changes nothing', async (args, message) => {
    const run = await record({ 'a.mjs': '// mine' }, args);
    expect(run).toMatchObject({ stderr: `${message}\n`, status: 1 });
    expect(readFileSync(join(run.cwd, 'a.mjs'), 'utf8')).toBe('// mine');
    expect(existsSync(join(run.cwd, 'run.qscope'))).toBe(false);
  });
});
