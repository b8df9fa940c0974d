import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { writeAtomically } from './atomic-write.ts';
import { homeFolder, makePrivateFolder } from './user-folders.ts';

/** A small setting in the home folder. */
export class StoredJson<T> {
  private readonly name: string;
  private readonly schema: z.ZodMiniType<T>;
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(name: string, schema: z.ZodMiniType<T>) {
    this.name = name;
    this.schema = schema;
  }

  /** Null when there is none, or none that makes sense. */
  async read(): Promise<T | null> {
    await this.lastWrite;
    return readFile(join(homeFolder(), this.name), 'utf8')
      .then((text) => this.schema.parse(JSON.parse(text)))
      .catch(() => null);
  }

  /** Writes land in the order asked. */
  write(value: T): Promise<void> {
    const write = this.lastWrite.then(async () =>
      writeAtomically(join(await makePrivateFolder(homeFolder()), this.name), [JSON.stringify(value)]),
    );
    this.lastWrite = write.catch(() => {});
    return write;
  }
}
