import { messageOf, UserError } from '../model/user-error.ts';
import type { TraceStore } from '../store/trace-store.ts';
import {
  checkFileHeader,
  checksum,
  decodeFrameHeader,
  FILE_HEADER_BYTES,
  FRAME_HEADER_BYTES,
  FRAME_MARK,
  FrameKind,
} from './frames.ts';

/** Feeds the bytes of a `.qscope` file, cut anywhere, into a store. Damage is reported there, not thrown. */
export class RecordingReader {
  private readonly store: TraceStore;
  private readonly crc32: typeof checksum;
  private buffer = new Uint8Array(0);
  private start = 0;
  private end = 0;
  /** File offset of `buffer[start]`. */
  private fileOffset = 0;
  private damaged = false;
  /** File offset up to which the last frame with a wrong checksum claimed to reach. */
  private failedUntil = 0;
  private isPastLimit = false;

  /** Checking is a third of the time that reopening takes, so pass a native CRC-32 where there is one. */
  constructor(store: TraceStore, crc32 = checksum) {
    this.crc32 = crc32;
    this.store = store;
  }

  /** Copies `chunk`. Throws a UserError if this is no recording, or a newer one. */
  push(chunk: Uint8Array): void {
    if (this.isPastLimit) return;
    this.makeRoom(chunk.length);
    this.buffer.set(chunk, this.end);
    this.end += chunk.length;
    this.readFrames(false);
  }

  /** Call at the end of the file. */
  finish(): void {
    this.readFrames(true);
    if (this.isPastLimit) return;
    if (this.end > this.start || (this.store.trace.end === null && !this.damaged)) {
      this.store.markCut(`The recording is cut short after byte ${this.fileOffset}.`);
    }
  }

  private makeRoom(bytes: number): void {
    if (this.end + bytes <= this.buffer.length) return;
    const unread = this.buffer.subarray(this.start, this.end);
    const needed = unread.length + bytes;
    if (needed > this.buffer.length) this.buffer = new Uint8Array(needed * 2);
    this.buffer.set(unread);
    this.start = 0;
    this.end = unread.length;
  }

  private readFrames(atEnd: boolean): void {
    if (this.fileOffset === 0) {
      if (this.end - this.start < FILE_HEADER_BYTES) return;
      checkFileHeader(this.buffer.subarray(this.start, this.end));
      this.consume(FILE_HEADER_BYTES);
    }
    while (this.end - this.start >= FRAME_HEADER_BYTES && !this.isPastLimit) {
      const unread = this.buffer.subarray(this.start, this.end);
      const header = decodeFrameHeader(unread);
      if (header === null) {
        this.skipDamage(unread, 'a frame header is not intact');
        continue;
      }
      const frameBytes = FRAME_HEADER_BYTES + header.payloadBytes;
      if (frameBytes > unread.length) {
        if (!atEnd) return;
        this.skipDamage(unread, 'a frame is cut short');
        continue;
      }
      const payload = unread.subarray(FRAME_HEADER_BYTES, frameBytes);
      if (this.crc32(payload) !== header.payloadChecksum) {
        // Looking inside each of many overlapping frames would take quadratic time.
        if (this.fileOffset < this.failedUntil) this.consume(frameBytes);
        else {
          this.failedUntil = this.fileOffset + frameBytes;
          this.skipDamage(unread, 'a checksum does not match');
        }
        continue;
      }
      if (header.kind === FrameKind.batch) this.appendBatch(payload);
      this.consume(frameBytes);
    }
  }

  private appendBatch(batch: Uint8Array): void {
    try {
      this.store.append(batch);
    } catch (error) {
      // Each process of a run keeps to the limits, but together they can pass one, and the run is not lost for that.
      this.isPastLimit = error instanceof UserError;
      if (this.isPastLimit) this.store.markCut(`${messageOf(error)} It is shown up to there.`);
      else this.reportDamage(`a batch is malformed: ${messageOf(error)}`);
    }
  }

  /** A process killed in mid-write leaves part of a frame, with other processes' whole frames behind it. */
  private skipDamage(unread: Uint8Array, cause: string): void {
    this.reportDamage(cause);
    const next = unread.indexOf(FRAME_MARK & 0xff, 1);
    this.consume(next < 0 ? unread.length : next);
  }

  private reportDamage(cause: string): void {
    if (this.damaged) return;
    this.damaged = true;
    this.store.markCut(
      `The recording is damaged at byte ${this.fileOffset} (${cause}). It is shown up to there.`,
    );
  }

  private consume(bytes: number): void {
    this.start += bytes;
    this.fileOffset += bytes;
  }
}
