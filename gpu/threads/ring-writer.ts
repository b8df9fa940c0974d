import { UserError } from '../../trace/model/user-error.ts';
import {
  HubSlot,
  MESSAGE_HEAD_WORDS,
  MessageMemory,
  RING_BYTES,
  type RingMemory,
  RingSlot,
  ringViews,
  wordsFor,
} from './ring.ts';

/** A worker's end of its ring. */
export class RingWriter {
  readonly header: Int32Array;
  private readonly data: Uint8Array;
  private readonly hub: Int32Array;
  private readonly wakeReader: () => void;
  private readonly onWaited: (startMs: number) => void;
  private readonly message = new MessageMemory(128 * 1024);
  private wordCount = MESSAGE_HEAD_WORDS;
  private written = 0;

  /** `onWaited` hears of each time that the ring was full. It must not write. */
  constructor({ ring, hub }: RingMemory, wakeReader: () => void, onWaited: (startMs: number) => void) {
    ({ header: this.header, data: this.data } = ringViews(ring));
    this.hub = new Int32Array(hub);
    this.wakeReader = wakeReader;
    this.onWaited = onWaited;
  }

  number(value: number): this {
    this.message.reserve(8 * (this.wordCount + 1), 8 * this.wordCount);
    this.message.words[this.wordCount++] = value;
    return this;
  }

  bytes(value: Uint8Array): this {
    this.number(value.length);
    const offset = 8 * this.wordCount;
    this.wordCount += wordsFor(value.length);
    this.message.reserve(8 * this.wordCount, offset);
    this.message.bytes.set(value, offset);
    return this;
  }

  /** Sends what was added since the last time, and blocks while the ring is full. */
  send(): void {
    const { message, header } = this;
    const length = 8 * this.wordCount;
    this.wordCount = MESSAGE_HEAD_WORDS;
    message.words[0] = length;
    message.words[1] = Atomics.add(this.hub, HubSlot.ticket, 1);
    for (let sent = 0; sent < length;) {
      const position = this.written & (RING_BYTES - 1);
      const count = Math.min(length - sent, this.waitForRoom(), RING_BYTES - position);
      this.data.set(message.bytes.subarray(sent, sent + count), position);
      sent += count;
      this.written = (this.written + count) | 0;
      Atomics.store(header, RingSlot.written, this.written);
      Atomics.add(this.hub, HubSlot.writes, 1);
      if (Atomics.exchange(header, RingSlot.readerSleeps, 0) === 1) this.wakeReader();
    }
    message.shrink();
  }

  get isClosed(): boolean {
    return Atomics.load(this.header, RingSlot.closed) === 1;
  }

  private waitForRoom(): number {
    for (;;) {
      const read = Atomics.load(this.header, RingSlot.read);
      if (this.isClosed) throw new UserError('The engine is closed.');
      const room = RING_BYTES - ((this.written - read) | 0);
      if (room > 0) return room;
      const startMs = performance.now();
      Atomics.wait(this.header, RingSlot.read, read);
      this.onWaited(startMs);
    }
  }
}
