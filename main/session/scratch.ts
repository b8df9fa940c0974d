import { appendFile, mkdtemp, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UserError } from '../../trace/model/user-error.ts';
import type { Params, Replies } from '../protocol/types.ts';
import { homeFolder, makePrivateFolder } from '../user-folders.ts';

/**
 * Converted logs, uploads and drafts being run: files that last as long as the session.
 * They are in the home folder because a converted log can be gigabytes, and /tmp is often memory.
 */
export class Scratch {
  private readonly parent = join(homeFolder(), 'scratch');
  private readonly root = join(this.parent, String(process.pid));
  private readonly uploads: string[] = [];

  async newFolder(): Promise<string> {
    return mkdtemp(join(await makePrivateFolder(this.root), 'part-'));
  }

  holds(path: string): boolean {
    return path.startsWith(this.parent);
  }

  async upload({ uploadId, name, bytes }: Params<'upload'>): Promise<Replies['upload']> {
    const id = uploadId ?? this.uploads.push(join(await this.newFolder(), basename(name))) - 1;
    if (id >= this.uploads.length) throw new UserError('That upload was never begun.');
    await appendFile(this.uploads[id], bytes);
    return { uploadId: id, path: this.uploads[id] };
  }

  /** Also clears what sessions that were killed left behind. */
  async remove(): Promise<void> {
    const owners = await readdir(this.parent).catch(() => []);
    const unused = owners.filter(
      (pid) => Number(pid) === process.pid || (/^\d+$/.test(pid) && !isRunning(Number(pid))),
    );
    await Promise.all(unused.map((pid) => removeFolder(join(this.parent, pid))));
  }
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
