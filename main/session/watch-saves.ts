import { existsSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

/** One save is often several writes. */
const SETTLE_MS = 100;

/** Watches the folder, because most editors save by putting a new file in the old one's place. */
export function watchSaves(path: string, onSave: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(dirname(path), (_, name) => {
    if (name !== basename(path)) return;
    clearTimeout(timer);
    timer = setTimeout(() => existsSync(path) && onSave(), SETTLE_MS);
  });
  const stop = (): void => {
    clearTimeout(timer);
    watcher.close();
  };
  watcher.on('error', stop);
  return stop;
}
