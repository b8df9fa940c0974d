import { randomUUID } from 'node:crypto';
import { open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../trace/model/user-error.ts';
import { checkFileHeader, FILE_HEADER_BYTES, startsLikeRecording } from '../../trace/recording/frames.ts';
import { describeError } from '../describe-error.ts';
import { readAt } from './frame-index.ts';
import { type RunningJob, startJob } from './log-job.ts';
import { sizeOfFile } from './read-bytes.ts';
import type { Source, TextFile } from './source.ts';

export interface OpenOptions {
  /** A plain Node executable. */
  node: string;
  paths: string[];
  follow: boolean;
  /** Whoever passes it deletes it. */
  scratchFolder: string;
  onProgress(fraction: number | null): void;
}

/** `recordingPath` exists at once, and grows until `done`. `stop` keeps what was read. */
export interface OpenedSource extends Source, RunningJob {}

/** Makes a recording of any file that we read, doing no heavy work in this process. */
export async function openSource(options: OpenOptions): Promise<OpenedSource> {
  const { node, paths, follow, scratchFolder, onProgress } = options;
  if (paths.length === 1 && (await isPlainRecording(paths[0]))) {
    let stop = (): void => {};
    const done = follow ? new Promise<void>((resolve) => (stop = resolve)) : Promise.resolve();
    return { recordingPath: paths[0], inputPaths: paths, done, stop };
  }

  const recordingPath = join(scratchFolder, `${randomUUID()}.qscope`);
  await writeFile(recordingPath, '');
  const texts: TextFile[] = [];
  const job = startJob(node, { type: 'convert', paths, follow, recordingPath }, (update) => {
    if (update.type === 'texts') texts.push(...update.texts);
    else onProgress(update.fraction);
  });
  return { recordingPath, inputPaths: paths, texts, ...job };
}

async function isPlainRecording(path: string): Promise<boolean> {
  try {
    if ((await sizeOfFile(path)) === null) return false;
    const file = await open(path);
    const head = await readAt(file, 0, FILE_HEADER_BYTES).finally(() => file.close());
    if (!startsLikeRecording(head)) return false;
    if (head.length === FILE_HEADER_BYTES) checkFileHeader(head);
    return true;
  } catch (error) {
    throw new UserError(describeError(error));
  }
}
