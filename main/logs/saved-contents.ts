import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { exportTrace } from '../../trace/export/export-trace.ts';
import { JOINED_LOG_STRIDE } from '../../trace/readers/text-offset.ts';
import { FILE_HEADER_BYTES } from '../../trace/recording/frames.ts';
import type { SaveFormat } from '../protocol/requests.ts';
import { indexFrames } from './frame-index.ts';
import { loadTrace } from './load-trace.ts';
import { CHUNK_BYTES } from './read-bytes.ts';
import { openText, type Source } from './source.ts';
import { encodeTextFrames } from './text-frames.ts';

/** The contents of `source` saved in `format`. Its recording may still be growing. */
export async function* savedContents(
  source: Source,
  format: SaveFormat,
): AsyncGenerator<string | Uint8Array> {
  const { recordingPath, texts = [] } = source;
  if (format !== 'qscope') return yield* exportTrace(await loadTrace([recordingPath]), format);

  const bytes = await bytesToCopy(recordingPath, texts.length > 0);
  if (bytes > 0) yield* createReadStream(recordingPath, { end: bytes - 1, highWaterMark: CHUNK_BYTES });
  for (const [index, text] of texts.entries()) {
    const file = await openText(text);
    if (file === null) continue;
    try {
      yield* encodeTextFrames(file, index * JOINED_LOG_STRIDE);
    } finally {
      await file.close();
    }
  }
}

/** A frame that is half written would hide any that are added after it. */
async function bytesToCopy(recordingPath: string, wholeFramesOnly: boolean): Promise<number> {
  const file = await open(recordingPath);
  try {
    if (!wholeFramesOnly) return (await file.stat()).size;
    const last = (await indexFrames(file)).at(-1);
    return last ? last.payloadPosition + last.payloadBytes : FILE_HEADER_BYTES;
  } finally {
    await file.close();
  }
}
