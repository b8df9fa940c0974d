import { refuseToOverwrite } from '../atomic-write.ts';
import type { SaveFormat } from '../protocol/requests.ts';
import { startJob } from './log-job.ts';
import type { Source } from './source.ts';

export interface SaveOptions {
  /** A plain Node executable. */
  node: string;
  source: Source;
  format: SaveFormat;
  path: string;
}

/** Saves or exports atomically, doing no heavy work in this process. */
export async function saveSource({ node, source, format, path }: SaveOptions): Promise<void> {
  const { recordingPath, inputPaths = [], texts } = source;
  await refuseToOverwrite([recordingPath, ...inputPaths], path);
  await startJob(node, { type: 'save', source: { recordingPath, texts }, format, path }).done;
}
