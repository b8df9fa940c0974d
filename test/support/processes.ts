import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The letter that ps shows, such as T for stopped, or X if there is no such process. */
export function processState(pid: number) {
  if (process.platform !== 'linux')
    return String(spawnSync('ps', ['-o', 'state=', '-p', String(pid)]).stdout).trim()[0] ?? 'X';
  try {
    return /.*\) (\w) /.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))![1];
  } catch {
    return 'X';
  }
}

/** A zombie counts: in a container, nobody may be there to reap it. */
export const processHasEnded = (pid: number) => 'ZX'.includes(processState(pid));
