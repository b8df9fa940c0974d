import CRC32 from 'crc-32';
import { limits } from '../model/limits.ts';
import { UserError } from '../model/user-error.ts';

export const FORMAT_VERSION = 1;

/** The high first byte and the line feed show when a transfer treated the file as text. */
const SIGNATURE = Uint8Array.from('\x89QSCOPE\n', (char) => char.charCodeAt(0));
export const FILE_HEADER_BYTES = 16;

/** "QSFR". It lets a reader find the next frame after a damaged one. */
export const FRAME_MARK = 0x52465351;
export const FRAME_HEADER_BYTES = 20;

export const FrameKind = {
  batch: 0,
  /** A piece of an imported log's own text, kept so that an event's arguments can still be shown. */
  logText: 1,
} as const;

export interface FrameHeader {
  kind: number;
  payloadBytes: number;
  payloadChecksum: number;
}

export function checksum(bytes: Uint8Array): number {
  return CRC32.buf(bytes) >>> 0;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function encodeFileHeader(version = FORMAT_VERSION): Uint8Array {
  const header = new Uint8Array(FILE_HEADER_BYTES);
  header.set(SIGNATURE);
  viewOf(header).setUint32(8, version, true);
  viewOf(header).setUint32(12, checksum(header.subarray(0, 12)), true);
  return header;
}

/** Whether these first bytes of a file are a recording's, or the start of one cut very short. */
export function startsLikeRecording(head: Uint8Array): boolean {
  return head.length > 0 && head.subarray(0, SIGNATURE.length).every((byte, at) => byte === SIGNATURE[at]);
}

export function checkFileHeader(header: Uint8Array): void {
  const view = viewOf(header);
  if (!startsLikeRecording(header) || view.getUint32(12, true) !== checksum(header.subarray(0, 12))) {
    throw new UserError('This is not a Queuescope recording, or its first bytes are damaged.');
  }
  const version = view.getUint32(8, true);
  if (version > FORMAT_VERSION) {
    throw new UserError(
      `This recording is from a newer Queuescope (format ${version}; this one reads ${FORMAT_VERSION}). Update Queuescope to open it.`,
    );
  }
}

/** Pass a native CRC-32 where there is one and speed matters. */
export function encodeFrameHeader(payload: Uint8Array, kind: number, crc32 = checksum): Uint8Array {
  const header = new Uint8Array(FRAME_HEADER_BYTES);
  const view = viewOf(header);
  view.setUint32(0, FRAME_MARK, true);
  view.setUint32(4, kind, true);
  view.setUint32(8, payload.length, true);
  view.setUint32(12, crc32(payload), true);
  view.setUint32(16, crc32(header.subarray(0, 16)), true);
  return header;
}

export function encodeFrame(payload: Uint8Array, kind: number = FrameKind.batch): Uint8Array {
  const frame = new Uint8Array(FRAME_HEADER_BYTES + payload.length);
  frame.set(encodeFrameHeader(payload, kind));
  frame.set(payload, FRAME_HEADER_BYTES);
  return frame;
}

/** Null unless `bytes` starts with an intact frame header. */
export function decodeFrameHeader(bytes: Uint8Array): FrameHeader | null {
  const view = viewOf(bytes);
  if (bytes.length < FRAME_HEADER_BYTES || view.getUint32(0, true) !== FRAME_MARK) return null;
  if (view.getUint32(16, true) !== checksum(bytes.subarray(0, 16))) return null;
  const payloadBytes = view.getUint32(8, true);
  if (payloadBytes > limits.frameBytes) return null;
  return { kind: view.getUint32(4, true), payloadBytes, payloadChecksum: view.getUint32(12, true) };
}
