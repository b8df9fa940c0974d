import { type FileHandle, open } from 'node:fs/promises';
import type { TextFile } from './source.ts';

/** Null if the log is gone or has changed, when offsets into it would show the wrong text. */
export async function openText({ path, modifiedMs }: TextFile): Promise<FileHandle | null> {
  const file = await open(path).catch(() => null);
  if (file === null || modifiedMs === undefined || (await file.stat()).mtimeMs === modifiedMs) return file;
  await file.close();
  return null;
}
