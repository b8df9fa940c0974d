import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { _electron, type BrowserContextOptions, chromium } from 'playwright-core';
import which from 'which';
import { findElectron, hasDisplay, sandboxFlags } from '../../main/electron-binary.ts';
import { nodeEntry, packageRoot } from '../../main/package-paths.ts';

// Benchmarks and the screenshot script use these too, so nothing here depends on the test runner.

export interface AppOptions {
  /** Stands in for the user's home folder of saved runs and settings. */
  home: string;
  /** As on the command line: files, --demo, --follow. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

export const hasElectron = findElectron() !== null;

export async function firstLine(stream: Readable): Promise<string> {
  for await (const line of createInterface(stream)) return line;
  throw new Error('The process ended without printing anything.');
}

export async function startServed({ home, args = [], env }: AppOptions) {
  const child = spawn(process.execPath, [nodeEntry('cli'), 'serve', '--no-open', ...args], {
    env: { ...process.env, ...env, QUEUESCOPE_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const url = await firstLine(child.stdout);
  const close = async () => {
    child.kill();
    await exited;
  };
  return { url, child, close };
}

export function launchChromium() {
  return chromium.launch({ executablePath: which.sync('chromium'), args: ['--disable-quic'] });
}

/** The served UI in a real Chromium. */
export async function openServed(options: AppOptions, context: BrowserContextOptions = {}) {
  const [server, browser] = await Promise.all([startServed(options), launchChromium()]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...context });
  await page.goto(server.url);
  const close = async () => {
    await browser.close();
    await server.close();
  };
  return { page, server, close };
}

/** The user's display, or a virtual one. */
export async function startDisplay() {
  if (hasDisplay()) return { env: {}, close: () => {} };
  // -terminate ends it a minute after its last client, should the tests be killed.
  const args = ['-displayfd', '1', '-screen', '0', '1920x1080x24', '-nolisten', 'tcp', '-terminate', '60'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  return { env: { DISPLAY: `:${await firstLine(server.stdout)}` }, close: () => void server.kill() };
}

/** The real Electron app. */
export async function openDesktop({ home, args = [], env }: AppOptions) {
  const display = await startDisplay();
  const app = await _electron.launch({
    executablePath: findElectron()!.path,
    args: [packageRoot, ...sandboxFlags(), ...args],
    env: { ...process.env, ...display.env, ...env, QUEUESCOPE_HOME: home } as Record<string, string>,
    timeout: 90_000,
  });
  const page = await app.firstWindow({ timeout: 90_000 });
  const close = async () => {
    await app.close();
    display.close();
  };

  /** Native dialogs cannot be driven, so the next ones answer with this path. */
  const answerDialogsWith = (path: string) =>
    app.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  const clickMenu = (id: string) =>
    app.evaluate(({ Menu }, itemId) => void Menu.getApplicationMenu()!.getMenuItemById(itemId)!.click(), id);
  return { page, app, close, answerDialogsWith, clickMenu };
}
