import { MESSAGE_HEAD_WORDS, MessageMemory, RING_BYTES, RingSlot, ringViews, wordsFor } from './ring.ts';

/** The device thread's end of a worker's ring. */
export class RingReader {
  readonly header: Int32Array;
  private readonly data: Uint8Array;
  private readonly inbox = new MessageMemory(2 * RING_BYTES);
  private read = 0;
  /** In the inbox: where the next message starts, how far it has been read, and where the bytes end. */
  private nextWord = 0;
  private word = 0;
  private endWord = 0;

  constructor(ring: SharedArrayBuffer) {
    ({ header: this.header, data: this.data } = ringViews(ring));
  }

  /** Empties the ring into the inbox, and lets a waiting writer go on. */
  pull(): void {
    const { inbox, header } = this;
    const count = (Atomics.load(header, RingSlot.written) - this.read) | 0;
    if (count === 0) return;
    if (this.nextWord > 0) inbox.bytes.copyWithin(0, 8 * this.nextWord, 8 * this.endWord);
    const kept = 8 * (this.endWord - this.nextWord);
    if (kept === 0) inbox.shrink();
    inbox.reserve(kept + count, kept);
    const position = this.read & (RING_BYTES - 1);
    const firstPart = Math.min(count, RING_BYTES - position);
    inbox.bytes.set(this.data.subarray(position, position + firstPart), kept);
    if (firstPart < count) inbox.bytes.set(this.data.subarray(0, count - firstPart), kept + firstPart);
    this.nextWord = 0;
    this.endWord = (kept + count) / 8;
    this.read = (this.read + count) | 0;
    Atomics.store(header, RingSlot.read, this.read);
    Atomics.notify(header, RingSlot.read);
  }

  /** Of the next message; NaN until it has arrived whole. */
  get nextTicket(): number {
    const { nextWord, endWord } = this;
    const { words } = this.inbox;
    return nextWord < endWord && nextWord + words[nextWord] / 8 <= endWord ? words[nextWord + 1] : NaN;
  }

  beginMessage(): void {
    this.word = this.nextWord + MESSAGE_HEAD_WORDS;
    this.nextWord += this.inbox.words[this.nextWord] / 8;
  }

  number(): number {
    return this.inbox.words[this.word++];
  }

  /** Good until the next `pull`. */
  bytes(): Uint8Array {
    const length = this.number();
    const offset = 8 * this.word;
    this.word += wordsFor(length);
    return this.inbox.bytes.subarray(offset, offset + length);
  }

  /** Makes the writer's next call throw, and wakes it if it waits. */
  close(): void {
    Atomics.store(this.header, RingSlot.closed, 1);
    for (const slot of [RingSlot.read, RingSlot.mail]) {
      // A changed value also stops a writer that was just about to wait.
      Atomics.add(this.header, slot, 1);
      Atomics.notify(this.header, slot);
    }
  }
}
