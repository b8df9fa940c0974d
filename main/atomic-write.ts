import { randomUUID } from 'node:crypto';
import { createWriteStream, rmSync } from 'node:fs';
import { open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../trace/model/user-error.ts';

type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** `path` ends up holding all of `chunks`, or stays as it was. */
export async function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  const existing = await stat(path).catch(() => null);
  // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
  if (existing !== null && !existing.isFile()) return pipeline(chunks, createWriteStream(path));

  const target = existing === null ? path : await realpath(path);
  const partial = join(dirname(target), `.${basename(target).slice(0, 50)}.${randomUUID()}.partial`);
  const removePartial = (): void => rmSync(partial, { force: true });
  process.once('exit', removePartial);
  try {
    // Opened first: a stream would open it later, perhaps after a failure had cleaned up.
    const file = await open(partial, 'wx', existing?.mode);
    try {
      await writeFile(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, target);
  } catch (error) {
    removePartial();
    // The user knows nothing of the partial file, and a failed write names no file at all.
    const failure = error as NodeJS.ErrnoException;
    if (failure.path === partial || failure.syscall === 'write') failure.path = path;
    throw error;
  } finally {
    process.off('exit', removePartial);
  }
}

/** Compares files, not names, so links and other spellings of an input are caught too. */
export async function refuseToOverwrite(inputs: string[], output: string): Promise<void> {
  const identityOf = (path: string): Promise<string | null> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => null,
    );
  const [outputIdentity, ...inputIdentities] = await Promise.all([output, ...inputs].map(identityOf));
  if (outputIdentity !== null && inputIdentities.includes(outputIdentity)) {
    throw new UserError(`${output} is also the input. Choose another name for the output.`);
  }
}
