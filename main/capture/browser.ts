import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { UserError } from '../../trace/model/user-error.ts';
import { browserFlags, type BrowserOptions } from './browser-flags.ts';
import { DevToolsPipe } from './devtools-pipe.ts';
import { BROWSER_VARIABLE, findBrowser } from './find-browser.ts';

/** The first with `Uint8Array.prototype.toBase64`, which the capture layer sends with. */
const OLDEST_VERSION = 140;
const CLOSE_TIMEOUT_MS = 1500;

export interface Browser {
  devTools: DevToolsPipe;
  /** Resolves when it has ended, for whatever reason. */
  exited: Promise<unknown>;
  close(): Promise<void>;
}

/** Starts the installed browser, with no window yet, in a profile of its own that goes when it closes. */
export async function launchBrowser(options: BrowserOptions): Promise<Browser> {
  const executable = findBrowser();
  if (executable === null) {
    throw new UserError(
      `No Chrome, Chromium or Edge was found. Install one, or set ${BROWSER_VARIABLE} to its path.`,
    );
  }
  const profile = await mkdtemp(join(tmpdir(), 'queuescope-browser-'));
  const child = spawn(
    executable,
    [...browserFlags(options), '--remote-debugging-pipe', `--user-data-dir=${profile}`],
    {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    },
  );
  let lastComplaint = '';
  child.stderr!.on('data', (chunk: Buffer) => (lastComplaint = chunk.toString().trim().split('\n').at(-1)!));
  const exited = once(child, 'exit').catch((error: Error) => (lastComplaint = error.message));
  const devTools = new DevToolsPipe(child.stdio[3] as Writable, child.stdio[4] as Readable);

  const close = async (): Promise<void> => {
    const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
    devTools.send('Browser.close').catch(() => {});
    await exited;
    clearTimeout(timer);
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  };

  const version = await devTools.send('Browser.getVersion').catch(() => null);
  if (version !== null && Number(/\/(\d+)/.exec(version.product)?.[1]) >= OLDEST_VERSION) {
    return { devTools, exited, close };
  }
  await close();
  throw new UserError(
    version === null
      ? `${executable} did not start. ${lastComplaint}`.trim()
      : `Profiling a page needs browser version ${OLDEST_VERSION} or newer, and this is ${version.product}.`,
  );
}
