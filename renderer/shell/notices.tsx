import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { RunState } from '../../main/protocol/types.ts';
import { plural } from '../../trace/format/plural.ts';
import { formatPercent } from '../../trace/format/units.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { perform } from '../actions/commands.ts';
import { cancelUpload, useUpload } from '../actions/open.ts';
import { showDialog, showTab } from '../actions/ui-state.ts';
import { Notice } from '../components/notice.tsx';
import { hasNoEvents, isLive, type LoadedRun, useAnalysis, useRuns, useSession } from '../state/index.ts';

interface ProgressProps {
  label: string;
  fraction: number | null;
  onCancel: () => void;
}

/** Floats, so that nothing moves when it goes. */
function Progress({ label, fraction, onCancel }: ProgressProps): ReactElement {
  return (
    <div className="progress toast">
      <span className="truncate">{label}</span>
      <progress aria-label={label} value={fraction ?? undefined} />
      <span className="muted">{fraction !== null && formatPercent(Math.floor(fraction * 100) / 100)}</span>
      <button type="button" className="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

function LoadProgress({ run }: { run: RunState }): ReactElement | null {
  const percentHere = useRuns(({ current }) =>
    !current || current.done ? null : Math.floor(current.fraction * 100),
  );
  if (percentHere === null || run.request !== null || isLive(run)) return null;
  const isReading = run.status === 'loading';
  return (
    <Progress
      label={`Reading ${run.title}`}
      fraction={isReading ? run.progress : percentHere / 100}
      onCancel={() => perform(isReading ? 'stop' : 'close')}
    />
  );
}

/** What is missing from the trace or went wrong in it, in a line. Empty if nothing. */
function faultsOf({ trace, done }: LoadedRun, run: RunState): string {
  const { problems, errors, cutShort } = trace;
  const problemCount = problems.reduce((sum, { count = 1 }) => sum + count, 0);
  const endedEarly = done && run.request === null && run.status !== 'failed' && !isComplete(trace);
  const first = problems[0];
  return [
    (cutShort || endedEarly) && 'Cut short: the figures cover only what is there.',
    first &&
      `${plural(problemCount, 'problem')} reading it. ${first.line === null ? '' : `Line ${first.line}: `}${first.message}`,
    errors.length > 0 && `${plural(errors.length, 'error')} in the program. ${errors[0].message}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function RunNotices({ run }: { run: RunState }): ReactElement {
  const { faults, readError, hasDetails, isEmpty } = useRuns(
    useShallow(({ current }) => ({
      faults: current && faultsOf(current, run),
      isEmpty: hasNoEvents(current),
      readError: current?.error,
      hasDetails: current !== null && current.trace.problems.length + current.trace.errors.length > 0,
    })),
  );
  const analysisError = useAnalysis(({ error }) => error);
  const connectionError = useSession((state) => state.connectionError);
  const error = run.error ?? readError;
  return (
    <>
      {error && error !== connectionError && (
        <Notice
          tone="danger"
          text={error}
          actions={run.outputChunks > 0 ? { 'Show output': () => showTab('Output') } : {}}
        />
      )}
      {analysisError && <Notice tone="danger" text={`The analysis failed: ${analysisError}`} />}
      {faults && !(error && isEmpty) && (
        <Notice
          tone="warning"
          text={faults}
          actions={hasDetails ? { 'Show all': () => showDialog({ kind: 'problems' }) } : {}}
        />
      )}
    </>
  );
}

export function Notices(): ReactElement {
  const run = useSession(({ session }) => session?.current);
  const connectionError = useSession((state) => state.connectionError);
  const upload = useUpload();
  return (
    <>
      {connectionError && <Notice tone="danger" text={connectionError} />}
      {run && <RunNotices run={run} />}
      {upload && (
        <Progress label={`Copying ${upload.name}`} fraction={upload.fraction} onCancel={cancelUpload} />
      )}
      {run && !upload && <LoadProgress run={run} />}
    </>
  );
}
