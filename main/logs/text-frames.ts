import type { FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { deflateRaw, inflateRaw } from 'node:zlib';
import { checksum, encodeFrame, FrameKind } from '../../trace/recording/frames.ts';
import { type FramePlace, readAt } from './frame-index.ts';

// A payload is the piece's textOffset (float64), its length (uint32), and then the piece as raw deflate.
const PREFIX_BYTES = 12;
const PIECE_BYTES = 1 << 20;
/** As many as the thread pool works on at once. */
const PIECES_IN_FLIGHT = 4;

/** All of a log's text as frames, where `firstOffset` is the `textOffset` of its first byte. */
export async function* encodeTextFrames(text: FileHandle, firstOffset: number): AsyncGenerator<Uint8Array> {
  const { size } = await text.stat();
  const encode = async (position: number): Promise<Uint8Array> => {
    const piece = await readAt(text, position, PIECE_BYTES);
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeDoubleLE(firstOffset + position, 0);
    prefix.writeUInt32LE(piece.length, 8);
    const packed = await promisify(deflateRaw)(piece, { level: 2, chunkSize: PIECE_BYTES / 4 });
    return encodeFrame(Buffer.concat([prefix, packed]), FrameKind.logText);
  };
  for (let position = 0; position < size;) {
    const frames: Promise<Uint8Array>[] = [];
    for (; position < size && frames.length < PIECES_IN_FLIGHT; position += PIECE_BYTES)
      frames.push(encode(position));
    yield* await Promise.all(frames);
  }
}

/** The kept text from `offset` to the end of its piece. Empty if it is missing or damaged. */
export async function readTextFrame(
  recording: FileHandle,
  frames: FramePlace[],
  offset: number,
): Promise<Buffer> {
  for (const { kind, lead, payloadPosition, payloadBytes, payloadChecksum } of frames) {
    if (kind !== FrameKind.logText || payloadBytes < PREFIX_BYTES) continue;
    const skipped = offset - lead.readDoubleLE(0);
    if (!(skipped >= 0 && skipped < lead.readUInt32LE(8))) continue;
    const payload = await readAt(recording, payloadPosition, Math.min(payloadBytes, 2 * PIECE_BYTES));
    if (checksum(payload) !== payloadChecksum) break;
    const options = { maxOutputLength: PIECE_BYTES, chunkSize: PIECE_BYTES };
    const piece = await promisify(inflateRaw)(payload.subarray(PREFIX_BYTES), options).catch(() => null);
    if (piece !== null) return piece.subarray(skipped);
    break;
  }
  return Buffer.alloc(0);
}
