import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { nodeEntry } from '../../main/package-paths.ts';
import { firstLine } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { processState } from '../support/processes.ts';
import { patiently } from '../support/session-client.ts';

async function startRecording(onInterrupt: string) {
  const cwd = scratchFolder();
  const script = `process.on('SIGINT', () => { console.log('interrupted'); ${onInterrupt} });
    process.stdin.resume();
    console.log(process.pid);`;
  writeFileSync(join(cwd, 'a.mjs'), script);
  const cli = spawn(process.execPath, [nodeEntry('cli'), 'record', 'a.mjs', '-o', 'run.qscope'], { cwd });
  onTestFinished(() => void cli.kill('SIGKILL'));
  return { cli, exited: once(cli, 'exit'), workloadPid: Number(await firstLine(cli.stdout)) };
}

describe.skipIf(process.platform === 'win32')('while recording', () => {
  it('Ctrl+C lets the workload take its time, also when npm passes it on a second time', async () => {
    const { cli, exited } = await startRecording(`process.stdin.on('end', () => process.exit(5));`);
    cli.kill('SIGINT');
    setTimeout(() => cli.kill('SIGINT'), 5);
    expect(await firstLine(cli.stderr)).toMatch(/still running/);
    cli.stdin.end();
    expect(await exited).toEqual([5, null]);
  });

  it('a second Ctrl+C ends the workload by force', async () => {
    const { cli, exited } = await startRecording('for (;;);');
    cli.kill('SIGINT');
    expect(await firstLine(cli.stderr)).toMatch(/Press Ctrl\+C again/);
    cli.kill('SIGINT');
    expect(await exited).toEqual([137, null]);
  });

  it('Ctrl+Z pauses the workload too', async () => {
    const { cli, workloadPid } = await startRecording('');
    const states = () => [cli.pid!, workloadPid].map(processState).join('');
    cli.kill('SIGTSTP');
    await vi.waitFor(() => expect(states()).toBe('TT'), patiently);
    cli.kill('SIGCONT');
    await vi.waitFor(() => expect(states()).toMatch(/^[RSI]{2}$/), patiently);
  });
});
