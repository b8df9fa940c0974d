import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { downloadElectron, findElectron, hasDisplay, sandboxFlags } from '../main/electron-binary.ts';
import { packageRoot } from '../main/package-paths.ts';
import type { Startup } from '../main/session/startup.ts';
import { SupervisedProcess } from '../main/workload/supervised-process.ts';
import { onStopSignal } from './stop-signals.ts';

/** A failure this soon means that Electron cannot run here: a missing library, a display that is not there. */
const STARTUP_MS = 5000;

/** Opens the desktop app, or says why not and serves the same UI. */
export async function openApp(startup: Startup): Promise<void> {
  await Promise.all(startup.files.map((file) => file === '-' || access(file)));
  const obstacle = await runDesktop(startup);
  if (obstacle === null) return;
  console.error(`${obstacle}, so Queuescope is serving its UI to a browser instead.`);
  const { serveUntilStopped } = await import('./serve-until-stopped.ts');
  await serveUntilStopped(startup, { port: 0, open: true });
}

async function runDesktop({ files, follow, demo }: Startup): Promise<string | null> {
  if (!hasDisplay()) return 'There is no display';
  const electron = findElectron() ?? downloadElectron();
  if (electron === null) return 'There is no Electron binary';

  const paths = files.map((file) => (file === '-' ? file : resolve(file)));
  const flags = [...sandboxFlags(), ...(follow ? ['--follow'] : []), ...(demo ? ['--demo'] : [])];
  const startedMs = performance.now();
  const app = new SupervisedProcess([electron.path, packageRoot, ...flags, ...paths], {
    // Chromium logs a good deal that means nothing to our users.
    stdio: ['inherit', 'inherit', process.env.ELECTRON_ENABLE_LOGGING ? 'inherit' : 'ignore'],
    // It would hide the app's own window too.
    windowsHide: false,
    // Terminals inside Electron editors set ELECTRON_RUN_AS_NODE.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, QUEUESCOPE_NODE: process.execPath },
  });
  let wasStopped = false;
  onStopSignal(() => {
    app.child.kill(wasStopped ? 'SIGKILL' : 'SIGTERM');
    wasStopped = true;
  });
  const { exitCode } = await app.exited;
  if (exitCode !== 0 && !wasStopped && performance.now() - startedMs < STARTUP_MS) {
    return 'Electron did not start (ELECTRON_ENABLE_LOGGING=1 shows why)';
  }
  process.exitCode = wasStopped ? 0 : (exitCode ?? 1);
  return null;
}
