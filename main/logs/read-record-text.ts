import { type FileHandle, open } from 'node:fs/promises';
import { withoutLinePrefixes } from '../../trace/readers/chrome/line-prefix.ts';
import { JOINED_LOG_STRIDE, recordLength } from '../../trace/readers/text-offset.ts';
import { type FramePlace, indexFrames, readAt } from './frame-index.ts';
import { openText, type Source } from './source.ts';
import { readTextFrame } from './text-frames.ts';

const READ_BYTES = 1 << 17;
/** A longer record is shown up to here. */
const MOST_BYTES = 1 << 20;

let lastIndex: { identity: string; frames: Promise<FramePlace[]> } | undefined;

/** The JSON object or the line at a `textOffset`. Null if the log's text is not at hand. */
export async function readRecordText(source: Source, offset: number): Promise<string | null> {
  const text = source.texts?.[Math.floor(offset / JOINED_LOG_STRIDE)];
  const file = text ? await openText(text) : await open(source.recordingPath);
  if (file === null) return null;
  try {
    if (text)
      return await readRecord((skip) => readAt(file, (offset % JOINED_LOG_STRIDE) + skip, READ_BYTES));
    const frames = await framesOf(source.recordingPath, file);
    return await readRecord((skip) => readTextFrame(file, frames, offset + skip));
  } finally {
    await file.close();
  }
}

async function readRecord(readAfter: (skip: number) => Promise<Buffer>): Promise<string | null> {
  let bytes = Buffer.alloc(0);
  for (;;) {
    const more = await readAfter(bytes.length);
    bytes = Buffer.concat([bytes, more]);
    const length = recordLength(bytes);
    if (length !== null || more.length === 0 || bytes.length >= MOST_BYTES) {
      return withoutLinePrefixes(bytes.toString('utf8', 0, length ?? MOST_BYTES).trim()) || null;
    }
  }
}

/** People select one event after another in the same recording. */
async function framesOf(path: string, file: FileHandle): Promise<FramePlace[]> {
  const { size, mtimeMs } = await file.stat();
  const identity = `${size} ${mtimeMs} ${path}`;
  if (lastIndex?.identity !== identity) lastIndex = { identity, frames: indexFrames(file) };
  return lastIndex.frames;
}
