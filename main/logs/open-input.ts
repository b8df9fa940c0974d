import { basename } from 'node:path';
import { formatBytes } from '../../trace/format/units.ts';
import { limits } from '../../trace/model/limits.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { LogSource } from '../../trace/readers/import-logs.ts';
import { Lookahead } from '../../trace/readers/lookahead.ts';
import { startsLikeRecording } from '../../trace/recording/frames.ts';
import { readBytes, type ReadOptions, sizeOfFile, STANDARD_INPUT } from './read-bytes.ts';

/** Enough to tell gzip, a byte order mark and a recording apart. */
const MAGIC_BYTES = 4;

export interface Input extends LogSource {
  isRecording: boolean;
  /** `chunks` are the file's own bytes, so it can be read again at any offset. */
  isVerbatim: boolean;
}

/** Unpacks a file or standard input, and turns a log's text into UTF-8. */
async function openInput(path: string, options: ReadOptions = {}): Promise<Input> {
  const name = path === STANDARD_INPUT ? 'Standard input' : basename(path);
  const size = await sizeOfFile(path);
  checkSize(name, size ?? 0);
  let { head, chunks } = await peek(readBytes(path, options));
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  if (isGzip) {
    const { gunzip } = await import('./gunzip.ts');
    ({ head, chunks } = await peek(gunzip(name, chunks)));
  }
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[head.toString('hex', 0, 2)];
  if (utf16) chunks = toUtf8(chunks, utf16);
  return {
    name,
    chunks: withinSizeLimit(name, chunks),
    isLive: size === null || options.follow === true,
    isRecording: startsLikeRecording(head),
    isVerbatim: size !== null && !isGzip && !utf16,
  };
}

/** Opens what is to become one trace. */
export async function openInputs(paths: string[], options: ReadOptions = {}): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const path of paths) inputs.push(await openInput(path, options));
  if (inputs.length > 1 && inputs.some(({ isRecording }) => isRecording)) {
    throw new UserError('A recording cannot be joined with another file. Open it alone, or compare the two.');
  }
  return inputs;
}

async function peek(
  chunks: AsyncIterable<Uint8Array>,
): Promise<{ head: Buffer; chunks: AsyncIterable<Uint8Array> }> {
  const lookahead = new Lookahead(chunks);
  let head = Buffer.alloc(0);
  for (let chunk; head.length < MAGIC_BYTES && (chunk = await lookahead.next());) {
    head = Buffer.concat([head, chunk.subarray(0, MAGIC_BYTES)]);
  }
  return { head, chunks: lookahead.all() };
}

async function* toUtf8(chunks: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* withinSizeLimit(name: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    checkSize(name, (bytes += chunk.length));
    yield chunk;
  }
}

function checkSize(name: string, bytes: number): void {
  if (bytes > limits.decompressedBytes) {
    throw new UserError(`${name} holds more than ${formatBytes(limits.decompressedBytes)}, the limit.`);
  }
}
