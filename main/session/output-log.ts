import { stripVTControlCharacters } from 'node:util';
import type { OutputChunk, Replies } from '../protocol/types.ts';

const KEPT_CHARS = 2_000_000;
const KEPT_CHUNKS = 20_000;

/** The latest of a workload's output. It stays in memory: recordings get shared, and output can hold anything. */
export class OutputLog {
  private chunks: OutputChunk[] = [];
  private firstChunk = 0;
  private chars = 0;

  get chunkCount(): number {
    return this.firstChunk + this.chunks.length;
  }

  add(stream: OutputChunk['stream'], rawText: string): void {
    const text = stripVTControlCharacters(rawText);
    this.chunks.push({ stream, text });
    this.chars += text.length;
    if (this.chars > KEPT_CHARS || this.chunks.length > KEPT_CHUNKS) {
      const dropped = this.chunks.splice(0, this.chunks.length >> 2);
      this.firstChunk += dropped.length;
      for (const chunk of dropped) this.chars -= chunk.text.length;
    }
  }

  since(chunk: number): Replies['output'] {
    const firstChunk = Math.max(chunk, this.firstChunk);
    return { firstChunk, chunks: this.chunks.slice(firstChunk - this.firstChunk) };
  }

  get stderr(): string {
    return this.chunks.map(({ stream, text }) => (stream === 'stderr' ? text : '')).join('');
  }
}
