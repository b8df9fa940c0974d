import { create } from 'zustand';
import type { RunState } from '../../main/protocol/types.ts';
import { messageOf } from '../../trace/model/user-error.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { forgetKernelColours, reserveKernelColours } from '../theme/palette.ts';
import { pullRecording } from './pull-recording.ts';
import { useSession } from './session.ts';

export interface LoadedRun {
  id: number;
  /** A new snapshot whenever events arrive, which is every frame of a live run. */
  trace: Trace;
  /** The share of the recording, as far as it is written, that has reached this page. */
  fraction: number;
  /** Nothing more will arrive. */
  done: boolean;
  /** Why the recording could not be read to its end. */
  error: string | null;
}

interface RunsStore {
  current: LoadedRun | null;
  baseline: LoadedRun | null;
}

export const useRuns = create<RunsStore>(() => ({ current: null, baseline: null }));

const EMPTY_TRACE = new TraceStore().trace;

export function useTrace(): Trace {
  return useRuns(({ current }) => current?.trace ?? EMPTY_TRACE);
}

export function currentTrace(): Trace {
  return useRuns.getState().current?.trace ?? EMPTY_TRACE;
}

export function hasNoEvents(run: LoadedRun | null): boolean {
  const { commands, spans, cacheEvents, counters, allocations } = run?.trace ?? EMPTY_TRACE;
  return [commands, spans, cacheEvents, counters, allocations].every(({ count }) => count === 0);
}

/** By id, so that a run that becomes the baseline is not read again. */
const loaded = new Map<number, LoadedRun>();

function publish(): void {
  const { session } = useSession.getState();
  const of = (run: RunState | null | undefined): LoadedRun | null => (run && loaded.get(run.id)) ?? null;
  useRuns.setState({ current: of(session?.current), baseline: of(session?.baseline) });
}

async function load(id: number): Promise<void> {
  let run: LoadedRun = { id, trace: EMPTY_TRACE, fraction: 0, done: false, error: null };
  loaded.set(id, run);
  const update = (change: Partial<LoadedRun>): void => {
    run = { ...run, ...change };
    loaded.set(id, run);
    publish();
  };
  try {
    for await (const pulled of pullRecording(id)) {
      if (!loaded.has(id)) return;
      reserveKernelColours(pulled.trace, run.trace.commands.count);
      update(pulled);
    }
  } catch (error) {
    if (loaded.has(id)) update({ done: true, error: messageOf(error) });
  }
}

useSession.subscribe(({ session }, before) => {
  // A rerun keeps its colours, whatever an edit did to the order of its kernels.
  if (session?.current?.title !== before.session?.current?.title) forgetKernelColours();
  const wanted = [session?.current, session?.baseline].flatMap((run) => (run ? [run.id] : []));
  for (const id of loaded.keys()) if (!wanted.includes(id)) loaded.delete(id);
  for (const id of wanted) if (!loaded.has(id)) void load(id);
  publish();
});
