import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { build } from 'electron-builder';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findElectron, sandboxFlags } from '../../main/electron-binary.ts';
import { packagingConfiguration } from '../../packaging/configuration.ts';
import { hasElectron, startDisplay } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';

const [FUSE_OFF, FUSE_ON] = [48, 49];

async function packageInto(output: string) {
  const electron = findElectron()!;
  const config = packagingConfiguration();
  // This fuse came with Electron 29, and the runtime under test may be older.
  if (Number.parseInt(electron.version.replace('v', '')) < 29)
    delete config.electronFuses!.grantFileProtocolExtraPrivileges;
  await build({
    dir: true,
    config: {
      ...config,
      electronDist: dirname(electron.path),
      directories: { ...config.directories, output },
    },
  });
  return join(
    output,
    readdirSync(output).find((name) => name.endsWith('-unpacked'))!,
    'queuescope',
  );
}

it.runIf(hasElectron && process.platform === 'linux')(
  'the packaged app runs a workload with no Node on PATH',
  { timeout: 600_000 },
  async () => {
    const home = scratchFolder();
    const executable = await packageInto(join(home, 'release'));
    expect(await getCurrentFuseWire(executable)).toMatchObject({
      [FuseV1Options.RunAsNode]: FUSE_OFF,
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FUSE_OFF,
      [FuseV1Options.EnableNodeCliInspectArguments]: FUSE_OFF,
      [FuseV1Options.OnlyLoadAppFromAsar]: FUSE_ON,
    });

    const display = await startDisplay();
    onTestFinished(display.close);
    // With the inspector fused off, only the page can be driven.
    const app = spawn(executable, [...sandboxFlags(), '--remote-debugging-port=0', '--demo'], {
      env: {
        DISPLAY: process.env.DISPLAY,
        XAUTHORITY: process.env.XAUTHORITY,
        ...display.env,
        HOME: home,
        QUEUESCOPE_HOME: home,
        PATH: home,
      },
    });
    const exited = once(app, 'exit');
    onTestFinished(async () => void (app.kill() && (await exited)));
    const endpoint = await new Promise<string>((resolve) =>
      createInterface(app.stderr).on(
        'line',
        (line) => line.includes('ws://') && resolve(line.slice(line.indexOf('ws://'))),
      ),
    );
    const [context] = (await chromium.connectOverCDP(endpoint, { noDefaults: true })).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await page.getByTestId('timeline').waitFor({ timeout: 120_000 });

    const recording = join(home, 'runs', readdirSync(join(home, 'runs'))[0]);
    const end = await vi.waitUntil(() => traceOfRecording(recording).end, {
      timeout: 240_000,
      interval: 500,
    });
    expect(end.exitCode).toBe(0);
    expect(traceOfRecording(recording).timings.count).toBeGreaterThan(0);
  },
);
