import { createGunzip } from 'node:zlib';
import { UserError } from '../../trace/model/user-error.ts';
import { CutShort } from '../../trace/readers/log-format.ts';
import { CHUNK_BYTES } from './read-bytes.ts';

/** Real traces unpack to 10 to 50 times their size. Past both of these, waiting for the size limit is pointless. */
const MOST_EXPANSION = 500;
const ANY_EXPANSION_BYTES = 256 * 2 ** 20;
/** zlib drops the output of the step in which it meets damage, so steps are small. */
const STEP_BYTES = 1 << 16;

/** Gives all that can be unpacked, and then throws `CutShort` if the data is cut or damaged. */
export async function* gunzip(name: string, packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  let failure: unknown;
  let unpackedBytes = 0;
  const stream = createGunzip({ chunkSize: CHUNK_BYTES }).on('data', (chunk: Buffer) => ready.push(chunk));
  let endStep = (): void => {};
  stream.on('error', (error) => (failure = error)).on('close', () => endStep());
  const step = (begin: () => void): Promise<void> =>
    new Promise((resolve) => {
      endStep = resolve;
      if (stream.closed) resolve();
      else begin();
    });

  try {
    for await (const chunk of packed) {
      for (let at = 0; at < chunk.length && !stream.destroyed; at += STEP_BYTES) {
        // The thread pool unpacks this step while the caller reads the one before.
        const earlier = ready.splice(0);
        const unpacking = step(() => stream.write(chunk.subarray(at, at + STEP_BYTES), endStep));
        yield* earlier;
        await unpacking;
        for (const { length } of ready) unpackedBytes += length;
        if (unpackedBytes > Math.max(ANY_EXPANSION_BYTES, stream.bytesWritten * MOST_EXPANSION)) {
          throw new UserError(
            `${name} unpacks to more than ${MOST_EXPANSION} times its size, the limit. If it is a real log, unpack it first.`,
          );
        }
      }
      yield* ready.splice(0);
      if (stream.destroyed) break;
    }
    await step(() => stream.end());
    yield* ready;
  } finally {
    stream.destroy();
  }
  if (failure)
    throw new CutShort(`The compressed data is cut short or damaged (${(failure as Error).message}).`);
}
