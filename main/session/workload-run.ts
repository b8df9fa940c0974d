import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describeError } from '../describe-error.ts';
import type { Params, Workload } from '../protocol/types.ts';
import { newRunPath } from '../user-folders.ts';
import { pageCommand, scriptCommand } from '../workload/command.ts';
import { startRecordedRun } from '../workload/recorded-run.ts';
import { examplePath } from './examples.ts';
import { explainFailure } from './explain-failure.ts';
import { OutputLog } from './output-log.ts';
import type { Run, RunContext } from './run.ts';
import { resolveTyped } from './typed-paths.ts';

/** The last output trails the exit, unless a process that left the group holds the pipes open. */
const OUTPUT_WAIT_MS = 500;

async function scriptOf(
  workload: Exclude<Workload, { kind: 'page' }>,
  scratchFolder: string,
): Promise<string> {
  if (workload.kind === 'example') return examplePath(workload.id);
  if (workload.kind === 'script') return resolveTyped(workload.path);
  const path = join(scratchFolder, 'draft.ts');
  await writeFile(path, workload.text);
  return path;
}

export async function startWorkloadRun(request: Params<'run'>, context: RunContext): Promise<Run> {
  const { workload, args, timing, adapter } = request;
  const target = workload.kind === 'page' ? workload.url : await scriptOf(workload, context.scratchFolder);
  const scriptPath = workload.kind === 'page' ? null : target;
  const command =
    scriptPath === null
      ? pageCommand(context.node, target)
      : await scriptCommand(context.node, scriptPath, args);
  const recordingPath = await newRunPath(command.title);
  const cwd = workload.kind === 'script' ? dirname(target) : undefined;
  const recorded = await startRecordedRun({ command, recordingPath, timing, adapter, cwd, output: 'pipe' });

  const { child } = recorded.workload;
  const output = new OutputLog();
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      output.add(stream, text);
      context.onChange();
    });
  }
  const outputClosed = once(child, 'close').catch(() => {});

  const state: Run['state'] = {
    title: command.title,
    request,
    path: recordingPath,
    status: 'running',
    progress: null,
    error: null,
    errorAt: null,
  };
  const finished = recorded.finished.then(
    async (result) => {
      await Promise.race([outputClosed, delay(OUTPUT_WAIT_MS, null, { ref: false })]);
      if (result.wasStopped) state.status = 'stopped';
      else if (result.exitCode === 0) state.status = 'finished';
      else Object.assign(state, { status: 'failed' }, explainFailure(result, output.stderr, scriptPath));
    },
    (error: unknown) => void Object.assign(state, { status: 'failed', error: describeError(error) }),
  );
  const inputs = scriptPath === null ? [recordingPath] : [recordingPath, scriptPath];
  return { state, source: { recordingPath }, inputs, output, finished, stop: () => recorded.stop() };
}
