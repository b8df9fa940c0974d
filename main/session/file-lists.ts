import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { RecentFile, SessionState } from '../protocol/types.ts';
import { StoredJson } from '../stored-json.ts';
import { savedRunsFolder } from '../user-folders.ts';

const LISTED_FILES = 10;
const recentPaths = new StoredJson('recent.json', z.array(z.string()));

/** Leaves out the files that are gone. */
async function describeFiles(paths: string[]): Promise<RecentFile[]> {
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => null)));
  return paths.flatMap((path, index) => {
    const file = stats[index];
    return file?.isFile() ? [{ path, name: basename(path), bytes: file.size, modifiedMs: file.mtimeMs }] : [];
  });
}

export async function listRecent(): Promise<RecentFile[]> {
  return describeFiles((await recentPaths.read()) ?? []);
}

export function rememberRecent(paths: string[]): Promise<void> {
  return changeRecent((older) => [...new Set([...paths, ...older])].slice(0, LISTED_FILES));
}

export function forgetRecent(paths: string[]): Promise<void> {
  return changeRecent((older) => older.filter((path) => !paths.includes(path)));
}

async function changeRecent(change: (older: string[]) => string[]): Promise<void> {
  const older = (await recentPaths.read()) ?? [];
  // A home folder that cannot be written must not stop a file from opening.
  await recentPaths.write(change(older)).catch(() => {});
}

export async function listSavedRuns(): Promise<SessionState['savedRuns']> {
  const directory = savedRunsFolder();
  const names = await readdir(directory).catch(() => []);
  const runs = await describeFiles(
    names.filter((name) => name.endsWith('.qscope')).map((name) => join(directory, name)),
  );
  return {
    directory,
    count: runs.length,
    bytes: runs.reduce((sum, run) => sum + run.bytes, 0),
    latest: runs.sort((a, b) => b.modifiedMs - a.modifiedMs).slice(0, LISTED_FILES),
  };
}
