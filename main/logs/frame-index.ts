import type { FileHandle } from 'node:fs/promises';
import {
  decodeFrameHeader,
  FILE_HEADER_BYTES,
  FRAME_HEADER_BYTES,
  type FrameHeader,
} from '../../trace/recording/frames.ts';

export interface FramePlace extends FrameHeader {
  payloadPosition: number;
  /** The first bytes of the payload. */
  lead: Buffer;
}

const LEAD_BYTES = 16;

/** Fewer bytes at the end of the file. */
export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A recording's whole frames up to the first damage, found by hopping from header to header. */
export async function indexFrames(file: FileHandle): Promise<FramePlace[]> {
  const { size } = await file.stat();
  const frames: FramePlace[] = [];
  for (let position = FILE_HEADER_BYTES; ;) {
    const bytes = await readAt(file, position, FRAME_HEADER_BYTES + LEAD_BYTES);
    const header = decodeFrameHeader(bytes);
    const payloadPosition = position + FRAME_HEADER_BYTES;
    if (header === null || payloadPosition + header.payloadBytes > size) return frames;
    frames.push({ ...header, payloadPosition, lead: bytes.subarray(FRAME_HEADER_BYTES) });
    position = payloadPosition + header.payloadBytes;
  }
}
