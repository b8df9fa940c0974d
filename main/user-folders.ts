import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';

/** Holds saved runs, the editor's draft and settings. */
export function homeFolder(): string {
  return process.env.QUEUESCOPE_HOME ?? envPaths('queuescope', { suffix: '' }).data;
}

export function savedRunsFolder(): string {
  return join(homeFolder(), 'runs');
}

export async function makePrivateFolder(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Sorts by time, and never names an existing run. */
export async function newRunPath(title: string): Promise<string> {
  const now = new Date();
  const localTime = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const when = localTime.slice(0, 19).replace('T', '_').replaceAll(':', '-');
  const what = title
    .replace(/^\w+:\/\/|\.[cm]?[jt]s$/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40);
  const name = `${when}_${what}_${randomBytes(3).toString('hex')}.qscope`;
  return join(await makePrivateFolder(savedRunsFolder()), name);
}
