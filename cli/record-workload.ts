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
import type { AdapterChoice } from '../trace/recording/run-environment.ts';
import { onStopSignal, statusOfSignal } from './stop-signals.ts';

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

  const run = await startRecordedRun({ command, recordingPath, timing, adapter, output: 'inherit' });
  onStopSignal((signal) => run.stop(signal));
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
