import { appendFileSync, closeSync, openSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { importLogs } from '../../trace/readers/import-logs.ts';
import { CutShort } from '../../trace/readers/log-format.ts';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { openInputs } from './open-input.ts';
import { sizeOfFile } from './read-bytes.ts';
import type { TextFile } from './source.ts';

export interface Conversion {
  paths: string[];
  follow: boolean;
  /** Frames are appended here. Unpacked text goes beside it. */
  recordingPath: string;
}

export interface ConversionObserver {
  signal?: AbortSignal;
  onProgress?(fraction: number | null): void;
  /** Called before the first frame is written. */
  onTexts(texts: TextFile[]): void;
}

/** Turns logs, or a recording that is packed or piped, into a plain recording. */
export async function convertLogs(
  { paths, follow, recordingPath }: Conversion,
  { signal, onProgress, onTexts }: ConversionObserver,
): Promise<void> {
  const sizes = await Promise.all(paths.map(sizeOfFile));
  const totalBytes = sizes.reduce<number>((sum, size) => sum + (size ?? NaN), 0);
  // Of two joined logs, the second would never get its turn.
  const follows = follow && paths.length === 1;
  let readBytes = 0;
  const inputs = await openInputs(paths, {
    follow: follows,
    signal,
    onBytes: (count) =>
      onProgress?.(follows || !totalBytes ? null : Math.min(1, (readBytes += count) / totalBytes)),
  });

  const recording = openSync(recordingPath, 'a');
  try {
    if (inputs[0].isRecording) {
      for await (const chunk of inputs[0].chunks) appendFileSync(recording, chunk);
      return;
    }
    const texts: TextFile[] = [];
    for (const [index, input] of inputs.entries()) {
      if (input.isVerbatim) {
        texts.push({
          path: paths[index],
          modifiedMs: follows ? undefined : (await stat(paths[index])).mtimeMs,
        });
      } else {
        texts.push({ path: `${recordingPath}.text-${index}` });
        input.chunks = copiedTo(texts[index].path, input.chunks);
      }
    }
    onTexts(texts);
    appendFileSync(recording, encodeFileHeader());
    await importLogs(inputs, (batch) => appendFileSync(recording, encodeFrame(batch)));
  } catch (error) {
    // A recording that ends early says so itself when it is read.
    if (!(error instanceof CutShort || signal?.aborted)) throw error;
  } finally {
    closeSync(recording);
  }
}

async function* copiedTo(path: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const copy = await open(path, 'w');
  try {
    for await (const chunk of chunks) {
      const writing = copy.appendFile(chunk);
      writing.catch(() => {}); // It fails where it is awaited.
      yield chunk;
      await writing;
    }
  } finally {
    await copy.close();
  }
}
