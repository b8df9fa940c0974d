import { type Remote, wrap } from 'comlink';
import { useEffect, useMemo, useState } from 'react';
import { showError } from '../components/toast.tsx';
import { useRuns } from '../state/index.ts';
import { PacedJob } from '../state/pacing.ts';
import type { Subject } from './excerpt.ts';
import type { Grapher } from './graph.worker.ts';
import type { GraphPicture } from './picture.ts';

/** A picture that changed more often than this could not be read. */
const LIVE_REST_MS = 1000;

export interface Drawn {
  runId: number;
  subject: Subject;
  picture: GraphPicture;
}

let grapher: Remote<Grapher> | undefined;

function pictureJob(show: (drawn: Drawn) => void): (subject: Subject, urgent: boolean) => void {
  let wanted: Subject;
  const draw = async (): Promise<void> => {
    const [run, subject] = [useRuns.getState().current, wanted];
    if (run === null) return;
    grapher ??= wrap(new Worker(new URL('./graph.worker.ts', import.meta.url), { type: 'module' }));
    show({ runId: run.id, subject, picture: await grapher.picture({ ...run.trace, strings: [] }, subject) });
  };
  const job = new PacedJob(
    () => draw().catch(showError),
    () => LIVE_REST_MS,
  );
  return (subject, urgent) => {
    wanted = subject;
    job.ask({ urgent });
  };
}

/** Lays the subject out in a worker. The last picture stays until the next is ready. */
export function usePicture(subject: Subject, isAskedFor: boolean, pace: unknown): Drawn | null {
  const [drawn, setDrawn] = useState<Drawn | null>(null);
  const ask = useMemo(() => pictureJob(setDrawn), []);
  const runId = useRuns(({ current }) => current?.id);
  const subjectText = JSON.stringify(subject);
  useEffect(() => ask(JSON.parse(subjectText), isAskedFor), [ask, subjectText, isAskedFor, pace]);
  return drawn?.runId === runId ? drawn : null;
}
