import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';

const LISTED_COMPLETIONS = 50;

/** A path typed into the page has been through no shell, so a leading ~ is still there. */
export function resolveTyped(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

export async function completePath(prefix: string): Promise<string[]> {
  const endsInFolder = prefix === '' || prefix.endsWith(sep) || prefix.endsWith('/');
  const folder = resolveTyped(endsInFolder ? prefix : dirname(prefix));
  const start = endsInFolder ? '' : basename(prefix);
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name.startsWith(start) && (start !== '' || !name.startsWith('.')))
    .slice(0, LISTED_COMPLETIONS)
    .map((entry) => join(folder, entry.name) + (entry.isDirectory() ? sep : ''));
}
