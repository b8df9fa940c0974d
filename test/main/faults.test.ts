import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { nodeEntry } from '../../main/package-paths.ts';
import { CommandKind } from '../../trace/model/kinds.ts';
import { isComplete, type Trace } from '../../trace/model/trace.ts';
import { scratchFolder } from '../support/environment.ts';
import { processHasEnded } from '../support/processes.ts';
import { connectToSession, patiently } from '../support/session-client.ts';
import { traceOfRecording } from '../support/traces.ts';

/** Runs five kernels, gives the recording its 100 ms, starts a child, and then does `last`. */
const workloadThat = (last: string) => `
import { spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { createEngine } from 'queuescope';
const engine = await createEngine();
const data = engine.buffer({ bytes: 4 });
const kernelOf = (name, body) => engine.kernel({ name, code: \`
  @group(0) @binding(0) var<storage, read_write> n: atomic<u32>;
  @compute @workgroup_size(1) fn main() { \${body} }\` });
const step = kernelOf('step', 'atomicAdd(&n, 1u);');
for (let i = 0; i < 5; i++) engine.run(step, { bindings: [data], workgroups: 1 });
await engine.read(data);
await setTimeout(100);
const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
console.log('pids', process.pid, child.pid);
${last}`;

const PIDS = /pids (\d+) (\d+)\n/;
const STUCK_IN_JS = `process.on('SIGTERM', () => {}); for (;;);`;
const STUCK_ON_GPU = `
engine.run(kernelOf('spin', 'while (atomicOr(&n, 1u) != 0u) {}'), { bindings: [data], workgroups: 1 });
await engine.read(data);`;

function stepsIn({ commands, strings }: Trace) {
  const rows = Array.from({ length: commands.count }, (_, row) => row);
  return rows.filter(
    (row) => commands.kind[row] === CommandKind.kernel && strings[commands.name[row]] === 'step',
  ).length;
}

const allEnd = (pids: string[]) => vi.waitUntil(() => pids.map(Number).every(processHasEnded), patiently);

describe('what was recorded is kept, and no process is left, when', () => {
  it.each([
    ['throws', `throw new Error('out of luck');`, 'Error: out of luck', true],
    ['is killed', `process.kill(process.pid, 'SIGKILL');`, 'The workload was ended by SIGKILL.', false],
    ['segfaults', `process.kill(process.pid, 'SIGSEGV');`, 'The workload was ended by SIGSEGV.', false],
  ])('the workload %s', async (_, last, error, complete) => {
    const session = await connectToSession();
    await session.runScript(workloadThat(last));
    const run = await session.settled();
    expect(run).toMatchObject({ status: 'failed', error });
    const trace = await session.traceOf(run);
    expect([stepsIn(trace), isComplete(trace)]).toEqual([5, complete]);
    await allEnd((await session.outputMatch(run, PIDS)).slice(1));
  });

  it.each([
    ['in JavaScript', STUCK_IN_JS],
    ['on the GPU', STUCK_ON_GPU],
  ])('a workload stuck %s is stopped', async (_, last) => {
    const session = await connectToSession();
    const run = await session.runScript(workloadThat(last));
    const pids = (await session.outputMatch(run, PIDS)).slice(1);
    await session.ask('stop', {});
    expect((await session.current()).status).toBe('stopped');
    expect(stepsIn(await session.traceOf(run))).toBe(5);
    await allEnd(pids);
  });

  it.each([
    ['quits', 'SIGTERM', true],
    ['is killed', 'SIGKILL', false],
  ] as const)('the app %s in mid-run', async (_, signal, complete) => {
    const session = await connectToSession();
    const run = await session.runScript(workloadThat(STUCK_IN_JS));
    const pids = (await session.outputMatch(run, PIDS)).slice(1);
    session.server.child.kill(signal);
    await allEnd([...pids, String(session.server.child.pid)]);
    const trace = traceOfRecording(run.path);
    expect([stepsIn(trace), isComplete(trace)]).toEqual([5, complete]);
  });
});

describe('when the disk is full', () => {
  /** A cap on file size makes writes fail part-way, as a full disk does. */
  const cliWithRoomFor = (blocks: number, args: string[], cwd: string) =>
    promisify(execFile)(
      'sh',
      ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, nodeEntry('cli'), ...args],
      { cwd },
    ).catch((failure) => failure);

  it('the workload runs on, the recording opens up to there, and an export changes nothing', async () => {
    const cwd = scratchFolder();
    const many = `
      for (let i = 0; i < 20000; i++) { engine.run(step, { bindings: [data], workgroups: 1 }); if (i % 100 === 0) await engine.finish(); }
      console.log('total', new Uint32Array(await engine.read(data))[0]);
      child.kill();`;
    writeFileSync(join(cwd, 'many.mjs'), workloadThat(many));
    const recorded = await cliWithRoomFor(
      1000,
      ['record', 'many.mjs', '-o', 'run.qscope', '--timing', 'off'],
      cwd,
    );
    expect(recorded.stdout).toContain('total 20005');
    expect(recorded.stderr).toContain('Queuescope stopped recording and kept what it had');
    const trace = traceOfRecording(join(cwd, 'run.qscope'));
    expect(stepsIn(trace)).toBeGreaterThanOrEqual(5);
    expect(isComplete(trace)).toBe(false);

    writeFileSync(join(cwd, 'out.jsonl'), 'precious');
    const exported = await cliWithRoomFor(
      0,
      ['export', 'run.qscope', '--format', 'jsonl', '-o', 'out.jsonl'],
      cwd,
    );
    expect(exported).toMatchObject({ code: 1, stderr: expect.stringMatching(/^out.jsonl: file too large/) });
    expect(readFileSync(join(cwd, 'out.jsonl'), 'utf8')).toBe('precious');
  });
});
