import { constants, createReadStream, openSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../trace/model/user-error.ts';
import { CutShort, FollowingEnded } from '../../trace/readers/log-format.ts';

export const STANDARD_INPUT = '-';
export const CHUNK_BYTES = 1 << 20;
const FOLLOW_POLL_MS = 100;

export interface ReadOptions {
  /** Wait for more at the end of the file, until `signal` aborts. */
  follow?: boolean;
  signal?: AbortSignal;
  onBytes?(count: number): void;
}

/** Null for a pipe or a device, which has no size and can be read only once. */
export async function sizeOfFile(path: string): Promise<number | null> {
  if (path === STANDARD_INPUT) return null;
  const stats = await stat(path);
  if (stats.isDirectory()) throw new UserError(`${path} is a folder. Choose a file in it.`);
  return stats.isFile() ? stats.size : null;
}

/** A chunk stays intact only until the next is asked for. */
export async function* readBytes(path: string, options: ReadOptions = {}): AsyncGenerator<Uint8Array> {
  const { follow, signal, onBytes } = options;
  const isFile = (await sizeOfFile(path)) !== null;
  try {
    for await (const chunk of isFile ? readFile(path, options) : await readPipe(path, signal)) {
      signal?.throwIfAborted();
      onBytes?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    if (signal?.aborted) {
      throw follow ? new FollowingEnded() : new CutShort('Reading was stopped before the end of the file.');
    }
    throw Object.assign(error as Error, { path });
  }
}

async function readPipe(path: string, signal: AbortSignal | undefined): Promise<AsyncIterable<Uint8Array>> {
  const stream = path === STANDARD_INPUT ? process.stdin : await openPipe(path);
  return signal ? addAbortSignal(signal, stream) : stream;
}

/** Read as a file, a silent pipe would block a thread, and then neither stopping nor exiting could finish. */
async function openPipe(path: string): Promise<Readable> {
  if (process.platform === 'win32' || !(await stat(path)).isFIFO()) return createReadStream(path);
  const { Socket } = await import('node:net');
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

/** Two buffers take turns, so that the disk works while the caller does and nothing is left to collect. */
async function* readFile(path: string, { follow, signal }: ReadOptions): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  const buffers = [Buffer.allocUnsafeSlow(CHUNK_BYTES), Buffer.allocUnsafeSlow(CHUNK_BYTES)];
  let position = 0;
  const readNext = (): Promise<Uint8Array> => {
    const reading = file
      .read(buffers.reverse()[0], 0, CHUNK_BYTES, position)
      .then(({ buffer, bytesRead }) => buffer.subarray(0, bytesRead));
    reading.catch(() => {}); // It fails where it is awaited.
    return reading;
  };
  try {
    for (let next = readNext(); ;) {
      const chunk = await next;
      if (chunk.length === 0) {
        if (!follow) return;
        await sleep(FOLLOW_POLL_MS, null, { signal });
        if ((await file.stat()).size < position)
          throw new CutShort('The log was overwritten. Open it again.');
      }
      position += chunk.length;
      next = readNext();
      if (chunk.length > 0) yield chunk;
    }
  } finally {
    await file.close();
  }
}
