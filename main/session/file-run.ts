import { basename } from 'node:path';
import { describeError } from '../describe-error.ts';
import { openSource } from '../logs/open-source.ts';
import { OutputLog } from './output-log.ts';
import type { Run, RunContext } from './run.ts';

export async function startFileRun(paths: string[], follow: boolean, context: RunContext): Promise<Run> {
  const state: Run['state'] = {
    title: paths.map((path) => (path === '-' ? 'standard input' : basename(path))).join(' + '),
    request: null,
    path: paths[0],
    status: follow ? 'following' : 'loading',
    progress: null,
    error: null,
    errorAt: null,
  };
  const onProgress = (fraction: number | null): void => {
    state.progress = fraction;
    context.onChange();
  };
  const source = await openSource({
    node: context.node,
    paths,
    follow,
    scratchFolder: context.scratchFolder,
    onProgress,
  });

  let wasStopped = false;
  const finished = source.done.then(
    () => void (state.status = wasStopped ? 'stopped' : 'finished'),
    (error: unknown) => void Object.assign(state, { status: 'failed', error: describeError(error) }),
  );
  const stop = (): void => {
    wasStopped = true;
    source.stop();
  };
  return { state, source, inputs: paths, output: new OutputLog(), finished, stop };
}
