// The child process of `startJob`.
import { writeAtomically } from '../atomic-write.ts';
import { describeError } from '../describe-error.ts';
import { convertLogs } from './convert-logs.ts';
import type { JobMessage, LogJob } from './log-job.ts';
import { savedContents } from './saved-contents.ts';

const PROGRESS_STEP = 0.005;

const send = (message: JobMessage): Promise<unknown> =>
  new Promise((resolve) => process.send!(message, undefined, undefined, resolve));

const stopping = new AbortController();
process.on('message', () => stopping.abort());
process.on('disconnect', () => process.exit(1));

let reported: number | null | undefined;
function onProgress(fraction: number | null): void {
  if (fraction === null ? reported === null : fraction < (reported ?? -1) + PROGRESS_STEP) return;
  reported = fraction;
  void send({ type: 'progress', fraction });
}

const job = JSON.parse(process.argv[2]) as LogJob;
try {
  if (job.type === 'save') await writeAtomically(job.path, savedContents(job.source, job.format));
  else
    await convertLogs(job, {
      signal: stopping.signal,
      onProgress,
      onTexts: (texts) => void send({ type: 'texts', texts }),
    });
} catch (error) {
  await send({ type: 'failed', message: describeError(error) });
}
process.exit(0);
