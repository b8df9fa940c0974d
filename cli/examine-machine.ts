import { spawnSync } from 'node:child_process';
import { findBrowser } from '../main/capture/find-browser.ts';
import { findElectron, hasDisplay } from '../main/electron-binary.ts';
import { nodeEntry } from '../main/package-paths.ts';
import { listSavedRuns } from '../main/session/file-lists.ts';
import { formatBytes } from '../trace/format/units.ts';
import type { AdapterInfo } from '../trace/model/notes.ts';

const PROBE_TIMEOUT_MS = 60_000;

export interface Check {
  topic: string;
  found: string;
  mend?: string;
  blocksWorkloads?: boolean;
}

export async function examineMachine(): Promise<Check[]> {
  const { directory, count, bytes } = await listSavedRuns();
  return [
    { topic: 'Node', found: `${process.version} (${process.execPath})` },
    { topic: 'Adapter', ...checkAdapter() },
    { topic: 'Electron', ...checkElectron() },
    { topic: 'Browser', ...checkBrowser() },
    { topic: 'Saved runs', found: `${count}, ${formatBytes(bytes)} (${directory})` },
  ];
}

function checkAdapter(): Omit<Check, 'topic'> {
  const probe = spawnSync(process.execPath, [nodeEntry('probe-adapter')], {
    encoding: 'utf8',
    timeout: PROBE_TIMEOUT_MS,
  });
  if (probe.status !== 0) {
    // Dawn's own warnings come before our message.
    const mend = probe.signal
      ? 'The graphics driver crashed or hung. Update it.'
      : probe.stderr.trim().split('\n').at(-1);
    return { found: 'none', mend, blocksWorkloads: true };
  }
  const { name, backend, software } = JSON.parse(probe.stdout) as AdapterInfo;
  if (!software) return { found: `${name} (${backend})` };
  return {
    found: `${name} (${backend}, software adapter)`,
    mend: "Times will be the CPU's. If this machine has a GPU, install its driver.",
  };
}

function checkElectron(): Omit<Check, 'topic'> {
  const electron = findElectron();
  const fallback = 'the UI is served to a browser.';
  if (electron === null) {
    return {
      found: 'none',
      mend: `Install it beside Queuescope: npm install electron && npx install-electron. Until then, ${fallback}`,
    };
  }
  const found = `${electron.version} (${electron.path})`;
  return hasDisplay() ? { found } : { found, mend: `There is no display, so ${fallback}` };
}

function checkBrowser(): Omit<Check, 'topic'> {
  const found = findBrowser();
  if (found !== null) return { found };
  return {
    found: 'none',
    mend: 'To profile pages, install Chrome, Chromium or Edge, or set QUEUESCOPE_BROWSER.',
  };
}
