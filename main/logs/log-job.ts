import { spawn } from 'node:child_process';
import { UserError } from '../../trace/model/user-error.ts';
import { nodeEntry } from '../package-paths.ts';
import type { SaveFormat } from '../protocol/requests.ts';
import type { Conversion } from './convert-logs.ts';
import { STANDARD_INPUT } from './read-bytes.ts';
import type { Source, TextFile } from './source.ts';

export type LogJob =
  ({ type: 'convert' } & Conversion) | { type: 'save'; source: Source; format: SaveFormat; path: string };

export type JobUpdate = { type: 'progress'; fraction: number | null } | { type: 'texts'; texts: TextFile[] };
export type JobMessage = JobUpdate | { type: 'failed'; message: string };

export interface RunningJob {
  done: Promise<void>;
  stop(): void;
}

/** Does heavy work on logs in a child process of `node`, which ends when this one does. */
export function startJob(node: string, job: LogJob, onUpdate?: (update: JobUpdate) => void): RunningJob {
  const readsInput = job.type === 'convert' && job.paths.includes(STANDARD_INPUT);
  const child = spawn(node, [nodeEntry('log-job'), JSON.stringify(job)], {
    stdio: [readsInput ? 'inherit' : 'ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const done = new Promise<void>((resolve, reject) => {
    let failure: string | undefined;
    child.on('message', (message: JobMessage) => {
      if (message.type === 'failed') failure = message.message;
      else onUpdate?.(message);
    });
    child.on('error', reject);
    child.on('close', (status, signal) => {
      if (failure === undefined && status === 0) resolve();
      else
        reject(
          new UserError(
            failure ??
              `The process reading the file ended early (${signal ?? `status ${status}`}). It may have run out of memory.`,
          ),
        );
    });
  });
  // A child that has already ended needs no stopping, so a failure to send is none.
  return { done, stop: () => void child.send('stop', () => {}) };
}
