import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A zombie counts: in a container, nobody may be there to reap it. */
export function processHasEnded(pid: number) {
  if (process.platform !== 'linux') return spawnSync('ps', ['-p', String(pid)]).status !== 0;
  try {
    return /\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}
