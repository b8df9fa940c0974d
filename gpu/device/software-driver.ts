import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import type { AdapterChoice } from '../../trace/recording/run-environment.ts';
import { GPU_DEVICE_FILES } from '../../trace/rules/gpu-device-files.ts';

const MANIFEST = 'vk_swiftshader_icd.json';
const BROWSER_COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'];
const BROWSER_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
];

/**
 * Lets Dawn's next `create()` in this process find SwiftShader, behind any real GPU. Call it on the main
 * thread: a worker's `process.env` is a copy that the Vulkan loader cannot see.
 */
export function offerSoftwareDriver(choice: AdapterChoice): void {
  const { env } = process;
  // Windows has a software adapter of its own, and every Mac has Metal.
  if (process.platform !== 'linux' || env.VK_DRIVER_FILES || env.VK_ICD_FILENAMES) return;
  const manifest = findSwiftShader();
  if (manifest === undefined) return;
  const added = env.VK_ADD_DRIVER_FILES?.split(delimiter) ?? [];
  if (choice !== 'software' && GPU_DEVICE_FILES.some((path) => existsSync(path))) {
    env.VK_ADD_DRIVER_FILES = [...new Set([...added, manifest])].join(delimiter);
    return;
  }
  // The system's drivers and Mesa's device chooser would only fill stderr with their failures.
  env.VK_DRIVER_FILES = [...(choice === 'software' ? [] : added), manifest].join(delimiter);
  env.NODEVICE_SELECT ??= '1';
}

function findSwiftShader(): string | undefined {
  for (const folder of candidateFolders()) {
    if (folder && existsSync(join(folder, MANIFEST))) return join(folder, MANIFEST);
  }
  return undefined;
}

/** Browsers come first: they are updated more often than a pinned Electron. */
function* candidateFolders(): Generator<string | undefined> {
  yield* BROWSER_FOLDERS;
  yield process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const require = createRequire(import.meta.url);
  for (const modules of require.resolve.paths('electron') ?? []) {
    yield join(modules, 'electron', 'dist');
    // In a packaged app these files lie somewhere beneath Electron's own folder.
    yield dirname(modules);
  }
  for (const command of BROWSER_COMMANDS) {
    const path = which.sync(command, { nothrow: true });
    if (path !== null) yield dirname(realpathSync(path));
  }
}
