import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { nodeEntry } from '../../main/package-paths.ts';
import { firstLine, hasElectron } from '../support/app.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';

describe.runIf(process.platform === 'linux')('queuescope', () => {
  const cases = [{ reason: 'There is no display', env: { DISPLAY: '', WAYLAND_DISPLAY: '' } }];
  if (hasElectron)
    cases.push({ reason: 'Electron did not start', env: { DISPLAY: ':4095', WAYLAND_DISPLAY: '' } });

  it.each(cases)('says "$reason" and serves the UI instead', async ({ reason, env }) => {
    const child = spawn(process.execPath, [nodeEntry('cli')], {
      env: { ...process.env, ...env, BROWSER: 'true', QUEUESCOPE_HOME: scratchFolder() },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    expect(await firstLine(child.stderr)).toMatch(new RegExp(`^${reason}.*serving its UI`));
    expect((await fetch(await firstLine(child.stdout))).status).toBe(200);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

it.each([[['nothing.qscope']], [['serve', 'nothing.qscope']]])('%j names the missing file', async (args) => {
  const { status, stdout, stderr } = await runCli(args, {
    env: { ...process.env, QUEUESCOPE_HOME: scratchFolder() },
  });
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^.*nothing\.qscope: no such file or directory\.\n$/);
});

describe('doctor', () => {
  it('names the Node and the adapter', async () => {
    const { status, stdout } = await runCli(['doctor']);
    expect(status).toBe(0);
    expect(stdout).toContain(process.version);
    expect(stdout).toMatch(/^Adapter +.+\((vulkan|metal|d3d12)/m);
  });

  it.runIf(process.platform === 'linux')('fails without an adapter, and says how to get one', async () => {
    const env = { ...process.env, VK_DRIVER_FILES: join(scratchFolder(), 'none.json') };
    const { status, stdout } = await runCli(['doctor'], { env });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^Adapter +none\n .*Install .*apt-get install/m);
  });
});
