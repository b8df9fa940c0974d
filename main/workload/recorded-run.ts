import { appendFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Note, TimingMode } from '../../trace/model/notes.ts';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { type AdapterChoice, RunVariable } from '../../trace/recording/run-environment.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { nodeOptions, type WorkloadCommand } from './command.ts';
import { type Exit, SupervisedProcess } from './supervised-process.ts';

/** How long a workload gets to end by itself once asked. A page's runner has a browser to close. */
const GRACE_MS = { program: 1500, page: 5000 };

/** Other producers draw their ids from 0 upwards. */
const SUPERVISOR_PRODUCER = -1;

export interface RunOptions {
  command: WorkloadCommand;
  recordingPath: string;
  timing: TimingMode;
  adapter: AdapterChoice;
  cwd?: string;
  output: 'inherit' | 'pipe';
}

export interface RunResult extends Exit {
  wasStopped: boolean;
}

export interface RecordedRun {
  workload: SupervisedProcess;
  /** Settles once the recording is closed. */
  finished: Promise<RunResult>;
  /** A second call ends the workload by force. So does time, unless the signal is SIGINT. */
  stop(signal?: NodeJS.Signals): void;
}

/** Begins the recording, starts the workload, whose processes append to it, and closes it when they end. */
export async function startRecordedRun(options: RunOptions): Promise<RecordedRun> {
  const { command, recordingPath, output } = options;
  const originMs = Date.now();
  const notes = new NoteFrames();
  const info = { title: command.title, originUs: `${originMs}000` };
  await writeFile(recordingPath, Buffer.concat([encodeFileHeader(), notes.frame({ type: 'info', info })]));

  const isPage = command.kind === 'page';
  const workload = new SupervisedProcess(command.argv, {
    cwd: options.cwd,
    stdio: [output === 'inherit' ? 'inherit' : 'ignore', output, output, ...(isPage ? ['ipc' as const] : [])],
    env: {
      ...process.env,
      ...(!isPage && { NODE_OPTIONS: nodeOptions() }),
      [RunVariable.recording]: resolve(recordingPath),
      [RunVariable.originMs]: String(originMs),
      [RunVariable.timing]: options.timing,
      [RunVariable.adapter]: options.adapter,
    },
  });

  let wasStopped = false;
  const stop = (signal: NodeJS.Signals = 'SIGTERM'): void => {
    if (wasStopped) return workload.signal('SIGKILL');
    wasStopped = true;
    if (isPage) workload.child.send('stop', () => {});
    else workload.signal(signal);
    // A program may answer Ctrl+C by saving its work, and whoever pressed it can press it again.
    if (signal !== 'SIGINT') setTimeout(() => workload.signal('SIGKILL'), GRACE_MS[command.kind]).unref();
  };

  const finished = workload.exited.then(async (exit) => {
    const closing: Note[] = [{ type: 'end', ...exit }];
    if (exit.signal !== null && !wasStopped) {
      const message = `The workload was ended by ${exit.signal}, so its last events may be missing.`;
      closing.unshift({ type: 'cut', line: null, message });
    }
    await appendFile(recordingPath, notes.frame(...closing));
    return { ...exit, wasStopped };
  });
  return { workload, finished, stop };
}

/** The supervisor is a producer too, of notes alone. */
class NoteFrames {
  private latest: Uint8Array = new Uint8Array(0);
  private readonly writer = new TraceWriter(
    (batch) => (this.latest = encodeFrame(batch)),
    SUPERVISOR_PRODUCER,
  );

  frame(...notes: Note[]): Uint8Array {
    for (const note of notes) this.writer.note(note);
    this.writer.flush();
    return this.latest;
  }
}
