// One ring for each worker, with one writer and one reader, so no thread ever holds a lock that its death
// could leave taken. It carries a stream of bytes: a message larger than the ring goes through in parts,
// and one that its writer never finished is simply never read.

export const RING_BYTES = 256 * 1024;

/** Slots of a ring's header. Positions only rise, wrapping at 2^32. */
export const RingSlot = { written: 0, read: 1, readerSleeps: 2, mail: 3, closed: 4 } as const;
const HEADER_BYTES = 64;

/** Slots of the counters that all of an engine's rings share. */
export const HubSlot = {
  /** Each message takes the next, which orders it among all the workers' messages. */
  ticket: 0,
  /** Rises after every write, so that one load tells the device thread whether there is anything new. */
  writes: 1,
} as const;

export interface RingMemory {
  ring: SharedArrayBuffer;
  hub: SharedArrayBuffer;
}

export function newRing(): SharedArrayBuffer {
  return new SharedArrayBuffer(HEADER_BYTES + RING_BYTES);
}

export function ringViews(ring: SharedArrayBuffer): { header: Int32Array; data: Uint8Array } {
  return { header: new Int32Array(ring, 0, HEADER_BYTES / 4), data: new Uint8Array(ring, HEADER_BYTES) };
}

/** A message is doubles: its length in bytes, its ticket, and then its own, with byte strings padded to 8. */
export const MESSAGE_HEAD_WORDS = 2;

export function wordsFor(bytes: number): number {
  return Math.ceil(bytes / 8);
}

/** Unshared memory for messages, seen both ways. Dawn crashes on a view of shared memory. */
export class MessageMemory {
  words: Float64Array;
  bytes: Uint8Array;
  private readonly usualBytes: number;

  constructor(usualBytes: number) {
    this.usualBytes = usualBytes;
    this.bytes = new Uint8Array(usualBytes);
    this.words = new Float64Array(this.bytes.buffer);
  }

  /** Keeps the first `keptBytes`. */
  reserve(neededBytes: number, keptBytes: number): void {
    if (neededBytes > this.bytes.length)
      this.resize(Math.max(8 * wordsFor(neededBytes), 2 * this.bytes.length), keptBytes);
  }

  /** Gives back what a large message took. */
  shrink(): void {
    if (this.bytes.length > this.usualBytes) this.resize(this.usualBytes, 0);
  }

  private resize(length: number, keptBytes: number): void {
    const bytes = new Uint8Array(length);
    bytes.set(this.bytes.subarray(0, keptBytes));
    this.bytes = bytes;
    this.words = new Float64Array(bytes.buffer);
  }
}
