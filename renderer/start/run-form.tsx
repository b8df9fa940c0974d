import { Play } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Workload } from '../../main/protocol/types.ts';
import { hasNativeDialogs } from '../actions/open.ts';
import { run, useRunOptions } from '../actions/run.ts';
import { attempt } from '../components/toast.tsx';
import { FormError, useSubmit } from '../components/submission.tsx';
import { PathInput } from '../files/path-input.tsx';
import { request, useSession } from '../state/index.ts';
import { RunOptionFields } from './run-options.tsx';

function workloadOf(target: string): Workload {
  if (/^[a-z]+:\/\//i.test(target)) return { kind: 'page', url: target };
  if (/^(localhost|[\d.]+):\d+/.test(target)) return { kind: 'page', url: `http://${target}` };
  return { kind: 'script', path: target };
}

function lastTarget(): string {
  const workload = useSession.getState().session?.current?.request?.workload;
  if (workload?.kind === 'script') return workload.path;
  return workload?.kind === 'page' ? workload.url : '';
}

export function RunForm(): ReactElement {
  const [target, setTarget] = useState(lastTarget);
  const rerunOnSave = useRunOptions((options) => options.rerunOnSave);
  const workload = workloadOf(target.trim());
  const { onSubmit, isBusy, error } = useSubmit(() => run(workload));
  const browse = async (): Promise<void> => {
    const [path] = await request('chooseFiles', { purpose: 'script' });
    if (path) setTarget(path);
  };
  return (
    <form className="run-form" onSubmit={onSubmit}>
      <div className="run-target">
        <PathInput
          label="Script or URL"
          placeholder="app.mjs, model.ts or http://localhost:5173"
          value={target}
          onChange={setTarget}
        />
        {hasNativeDialogs() && (
          <button type="button" className="button" onClick={() => attempt(browse)}>
            Browse…
          </button>
        )}
        <button className="button primary" disabled={isBusy}>
          <Play /> Run
        </button>
      </div>
      <RunOptionFields />
      <label className="field">
        <input
          type="checkbox"
          disabled={workload.kind !== 'script'}
          checked={rerunOnSave}
          onChange={({ target }) => useRunOptions.setState({ rerunOnSave: target.checked })}
        />
        Run again whenever the script is saved
      </label>
      <FormError message={error} />
    </form>
  );
}
