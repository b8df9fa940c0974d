import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const executableNames: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'electron.exe',
  darwin: 'Electron.app/Contents/MacOS/Electron',
};

export interface ElectronBinary {
  path: string;
  version: string;
}

function packageFolder(): string | null {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

export function findElectron(): ElectronBinary | null {
  const installed = packageFolder();
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? (installed && join(installed, 'dist'));
  if (!folder) return null;
  const path = join(folder, executableNames[process.platform] ?? 'electron');
  const versionFile = join(folder, 'version');
  if (!existsSync(path) || !existsSync(versionFile)) return null;
  return { path, version: readFileSync(versionFile, 'utf8').trim() };
}

/** The `electron` package installs without its binary, and fetches it with this script. */
export function downloadElectron(): ElectronBinary | null {
  const installed = packageFolder();
  if (installed !== null) {
    if (process.stderr.isTTY) console.error('Downloading Electron…');
    spawnSync(process.execPath, [join(installed, 'install.js')], {
      stdio: 'ignore',
      timeout: DOWNLOAD_TIMEOUT_MS,
    });
  }
  return findElectron();
}

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** Chromium refuses to start its sandbox as root. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
