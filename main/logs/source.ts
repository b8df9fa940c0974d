import { type FileHandle, open } from 'node:fs/promises';

/** A file that holds a log's UTF-8 text: the log itself, or an unpacked copy. */
export interface TextFile {
  path: string;
  /** The log's modification time when it was read. Absent for a copy, and for a log that may grow. */
  modifiedMs?: number;
}

/** What the app has open. A run or a reopened recording is just its `recordingPath`. */
export interface Source {
  recordingPath: string;
  /** The files that the user opened, which nothing may overwrite. */
  inputPaths?: string[];
  /** One for each imported log, in order. */
  texts?: TextFile[];
}

/** Null if the log is gone or has changed, when offsets into it would show the wrong text. */
export async function openText({ path, modifiedMs }: TextFile): Promise<FileHandle | null> {
  const file = await open(path).catch(() => null);
  if (file === null || modifiedMs === undefined || (await file.stat()).mtimeMs === modifiedMs) return file;
  await file.close();
  return null;
}
