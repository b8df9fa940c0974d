/** Zero bytes kept after `end`, so that scanners read whole words and stop without checking bounds. */
const PADDING_BYTES = 16;

/** The part of a log's UTF-8 text that has arrived and has not been read yet. */
export class TextWindow {
  bytes = new Uint8Array(PADDING_BYTES);
  view = new DataView(this.bytes.buffer);
  start = 0;
  end = 0;
  /** The `textOffset` of `bytes[0]`. */
  offset: number;
  /** The number of the line that `start` is on. Readers keep it up to date. */
  line = 1;

  constructor(offset: number) {
    this.offset = offset;
  }

  get unreadBytes(): number {
    return this.end - this.start;
  }

  append(chunk: Uint8Array): void {
    const { start, end, unreadBytes } = this;
    const needed = unreadBytes + chunk.length + PADDING_BYTES;
    if (needed > this.bytes.length) {
      const grown = new Uint8Array(needed * 2);
      grown.set(this.bytes.subarray(start, end));
      this.bytes = grown;
      this.view = new DataView(grown.buffer);
    } else if (start > 0) {
      this.bytes.copyWithin(0, start, end);
    }
    this.offset += start;
    this.start = 0;
    this.end = unreadBytes + chunk.length;
    this.bytes.set(chunk, unreadBytes);
    this.bytes.fill(0, this.end, this.end + PADDING_BYTES);
  }

  /** Calls `read` as if the text ended at `end`. */
  upTo(end: number, read: () => void): void {
    const hidden = this.bytes.slice(end, this.end);
    this.bytes.fill(0, end, this.end);
    this.end = end;
    read();
    this.bytes.set(hidden, end);
    this.end += hidden.length;
  }

  text(start = this.start, end = this.end): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
