import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { RunState } from '../../main/protocol/types.ts';
import { useRuns, useSession } from '../state/index.ts';

const statuses: Record<RunState['status'], { label: string; tone: string }> = {
  running: { label: 'Running', tone: 'accent' },
  following: { label: 'Following', tone: 'accent' },
  loading: { label: 'Loading', tone: 'accent' },
  finished: { label: 'Finished', tone: '' },
  stopped: { label: 'Stopped', tone: '' },
  failed: { label: 'Failed', tone: 'danger' },
};

/** What is shown, what state it is in, and what it ran on. */
export function RunIdentity({ run }: { run: RunState }): ReactElement {
  const { producer, name, software } = useRuns(
    useShallow(({ current }) => ({ producer: current?.trace.info.producer, ...current?.trace.info.adapter })),
  );
  const isConnected = useSession(({ connectionError }) => connectionError === null);
  const { label, tone } = isConnected ? statuses[run.status] : { label: 'Disconnected', tone: 'danger' };
  const origin = [producer, name].filter(Boolean).join(' · ');
  const isPlainFile = isConnected && run.request === null && run.status === 'finished';
  return (
    <div className="run-identity">
      <h1 className="truncate" title={run.path}>
        {run.title}
      </h1>
      <span
        className={isPlainFile ? 'visually-hidden' : `badge ${tone}`}
        role="status"
        aria-label="Run status"
      >
        {label}
      </span>
      {run.request?.rerunOnSave && <span className="badge">Reruns on save</span>}
      {software && (
        <span
          className="badge warning"
          title="The CPU stood in for a GPU, so times are not those of real hardware."
        >
          software adapter
        </span>
      )}
      <span className="run-origin muted truncate" title={origin}>
        {origin}
      </span>
    </div>
  );
}
