import { join } from 'node:path';
import which from 'which';

/** Names the browser to use, as a path or a command. */
export const BROWSER_VARIABLE = 'QUEUESCOPE_BROWSER';

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'microsoft-edge-stable',
  'chrome',
  'msedge',
];

/** On macOS and Windows, installers leave PATH alone. */
function installedPaths(): string[] {
  const { env, platform } = process;
  if (platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', env.HOME ?? '/'].map((root) => join(root, 'Applications', `${name}.app/Contents/MacOS`, name)),
    );
  }
  if (platform !== 'win32') return [];
  const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(
    (root) => root !== undefined,
  );
  return [
    'Google/Chrome/Application/chrome.exe',
    'Chromium/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
  ].flatMap((path) => roots.map((root) => join(root, path)));
}

/** The executable of the installed Chrome, Chromium or Edge. */
export function findBrowser(): string | null {
  const chosen = process.env[BROWSER_VARIABLE];
  for (const candidate of chosen ? [chosen] : [...installedPaths(), ...COMMANDS]) {
    const path = which.sync(candidate, { nothrow: true });
    if (path !== null) return path;
  }
  return null;
}
