import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import which from 'which';
import { refuseToOverwrite } from '../main/atomic-write.ts';
import { newRunPath } from '../main/user-folders.ts';
import {
  isPageUrl,
  pageCommand,
  programCommand,
  scriptCommand,
  type WorkloadCommand,
} from '../main/workload/command.ts';
import { startRecordedRun } from '../main/workload/recorded-run.ts';
import type { TimingMode } from '../trace/model/notes.ts';
import { UserError } from '../trace/model/user-error.ts';
import { FILE_HEADER_BYTES, startsLikeRecording } from '../trace/recording/frames.ts';
import type { AdapterChoice } from '../trace/recording/run-environment.ts';
import { relaySignals } from './relay-signals.ts';
import { statusOfSignal } from './stop-signals.ts';

export interface RecordOptions {
  output?: string;
  timing: TimingMode;
  adapter: AdapterChoice;
  duration?: number;
  headless?: boolean;
}

/** Returns the status to exit with, which is the workload's own. */
export async function recordWorkload(
  operands: string[],
  isCommand: boolean,
  options: RecordOptions,
): Promise<number> {
  const { output, timing, adapter, duration } = options;
  const command = await commandFor(operands, isCommand, options);
  const recordingPath = output ?? (await newRunPath(command.title));
  await refuseToOverwrite(operands, recordingPath);
  await refuseToReplaceOtherFile(recordingPath);

  const run = await startRecordedRun({ command, recordingPath, timing, adapter, output: 'inherit' });
  relaySignals(run);
  let isOutOfTime = false;
  // A page's runner keeps the time itself, so that starting the browser does not count.
  if (duration !== undefined && command.kind === 'program') {
    setTimeout(() => {
      isOutOfTime = true;
      run.stop();
    }, duration * 1000).unref();
  }

  const { exitCode, signal, wasStopped } = await run.finished;
  if (output === undefined) console.error(`Recorded to ${recordingPath}`);
  if (signal === null) return exitCode ?? 1;
  if (!wasStopped)
    console.error(`The workload was ended by ${signal}. The recording holds what came before.`);
  return isOutOfTime ? 0 : statusOfSignal(signal);
}

/** The file is emptied before the workload starts, so a slip such as `-o app.mjs` would cost a script. */
async function refuseToReplaceOtherFile(path: string): Promise<void> {
  if (path === '-') throw new UserError("Standard output is the workload's. Name a file to record to.");
  const existing = await stat(path).catch(() => null);
  if (!existing?.isFile() || existing.size === 0 || path.endsWith('.qscope')) return;
  if (!startsLikeRecording(await buffer(createReadStream(path, { end: FILE_HEADER_BYTES })))) {
    throw new UserError(`${path} exists and is not a recording. Choose another name for the output.`);
  }
}

async function commandFor(
  operands: string[],
  isCommand: boolean,
  options: RecordOptions,
): Promise<WorkloadCommand> {
  const [target, ...args] = operands;
  if (isPageUrl(target)) {
    if (args.length > 0) throw new UserError('A page takes no arguments. Put them in its URL.');
    return pageCommand(process.execPath, target, {
      durationSeconds: options.duration,
      headless: options.headless,
    });
  }
  if (!isCommand || /\.[cm]?[jt]s$/.test(target)) return scriptCommand(process.execPath, target, args);
  if ((await which(target, { nothrow: true })) === null) throw new UserError(`${target}: no such command.`);
  return programCommand(operands);
}
