import { createReadStream } from 'node:fs';
import { access } from 'node:fs/promises';
import { writeAtomically } from '../atomic-write.ts';

type Source = { recordingPath: string };
type Options = {
  node: string;
  paths: string[];
  follow: boolean;
  scratchFolder: string;
  onProgress(fraction: number | null): void;
};

export async function openSource({
  paths,
}: Options): Promise<Source & { done: Promise<void>; stop(): void }> {
  await access(paths[0]);
  return { recordingPath: paths[0], done: Promise.resolve(), stop() {} };
}

export function readRecordText(_source: Source, _offset: number): null {
  return null;
}

export function saveSource({
  source,
  path,
}: {
  node: string;
  source: Source;
  format: string;
  path: string;
}): Promise<void> {
  return writeAtomically(path, createReadStream(source.recordingPath));
}
