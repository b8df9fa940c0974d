/** Looks at the start of a stream without using it up. */
export class Lookahead {
  /** The bytes looked at so far. */
  bytes = 0;
  private readonly rest: AsyncIterator<Uint8Array>;
  private readonly seen: Uint8Array[] = [];
  private failure: { error: unknown } | null = null;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.rest = chunks[Symbol.asyncIterator]();
  }

  /** Null at the end. A failure also ends it, and is thrown by `all` in its place. */
  async next(): Promise<Uint8Array | null> {
    try {
      const { done, value } = await this.rest.next();
      if (done) return null;
      const chunk = new Uint8Array(value);
      this.seen.push(chunk);
      this.bytes += chunk.length;
      return chunk;
    } catch (error) {
      this.failure = { error };
      return null;
    }
  }

  /** The whole stream, from its first byte. */
  async *all(): AsyncGenerator<Uint8Array> {
    try {
      yield* this.seen.splice(0);
      if (this.failure) throw this.failure.error;
      yield* { [Symbol.asyncIterator]: () => this.rest };
    } finally {
      await this.rest.return?.();
    }
  }

  /** Gives the stream up, and throws what ended it, if anything did. */
  async close(): Promise<void> {
    await this.rest.return?.();
    if (this.failure) throw this.failure.error;
  }
}
