import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import crossSpawn from 'cross-spawn';

export interface Exit {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

const isWindows = process.platform === 'win32';

/** A process that, with all that it starts, cannot outlive this one. */
export class SupervisedProcess {
  readonly child: ChildProcess;
  /** Rejects if the process could not be started. */
  readonly exited: Promise<Exit>;
  private isOver = false;

  constructor([file, ...args]: string[], options: SpawnOptions) {
    // A process group of its own makes the whole tree one target. Windows ties children to a job instead.
    this.child = crossSpawn(file, args, { windowsHide: true, ...options, detached: !isWindows });
    const guard = isWindows || this.child.pid === undefined ? null : guardGroup(this.child.pid);
    this.exited = once(this.child, 'exit').then(([exitCode, signal]) => {
      this.signal('SIGKILL');
      this.isOver = true;
      guard?.kill('SIGKILL');
      return { exitCode, signal };
    });
  }

  /** Signals the whole tree. Windows can only end it, but there the console passes on Ctrl+C itself. */
  signal(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (pid === undefined || this.isOver) return;
    if (isWindows) {
      if (this.child.exitCode === null && ['SIGTERM', 'SIGKILL', 'SIGHUP'].includes(signal))
        spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
      return;
    }
    try {
      process.kill(-pid, signal);
    } catch {
      // The group is empty already.
    }
  }
}

/** Its input closes when this process dies, however that happens, and it then kills the group. */
function guardGroup(groupId: number): ChildProcess {
  return spawn('/bin/sh', ['-c', `read -r _; kill -s KILL -- -${groupId}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
}
