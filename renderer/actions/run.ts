import { create } from 'zustand';
import type { Params, Workload } from '../../main/protocol/types.ts';
import { request, useSession } from '../state/index.ts';
import { joinArguments, splitArguments } from './arguments.ts';
import { cancelUpload } from './open.ts';
import { closeDialog, showDialog, useUi } from './ui-state.ts';

export type RunOptions = Omit<Params<'run'>, 'workload' | 'args'> & { argumentText: string };

export const useRunOptions = create<RunOptions>(() => ({
  argumentText: '',
  timing: 'kernel',
  adapter: 'auto',
  rerunOnSave: false,
}));

/** The editor's text. Null until the editor has loaded it. */
export const useDraft = create<string | null>(() => null);

async function start(params: Params<'run'>): Promise<void> {
  cancelUpload();
  await request('run', params);
}

export async function run(workload: Workload): Promise<void> {
  const { argumentText, rerunOnSave, ...options } = useRunOptions.getState();
  await start({
    ...options,
    workload,
    args: splitArguments(argumentText),
    rerunOnSave: rerunOnSave && workload.kind === 'script',
  });
  closeDialog();
}

/** Runs the first that applies: the form in focus, the editor's text, the current workload. Else it asks what to run. */
export async function runWhatIsShown(): Promise<void> {
  const form = document.activeElement?.closest<HTMLFormElement>('.run-form');
  if (form) return form.requestSubmit();
  const text = useDraft.getState();
  const previous = useSession.getState().session?.current?.request;
  const isDraftShown = useUi.getState().editor !== null || previous?.workload.kind === 'draft';
  if (isDraftShown && text !== null) await run({ kind: 'draft', text });
  else if (previous) await start(previous);
  else showDialog({ kind: 'run' });
}

/** Opens on the current example, if that is what ran. */
export function toggleEditor(): void {
  const { session } = useSession.getState();
  if (session === null) return;
  const workload = session.current?.request?.workload;
  useUi.setState(({ editor }) => ({
    editor: editor ? null : { exampleId: workload?.kind === 'example' ? workload.id : null },
  }));
}

// The form follows a run that began elsewhere: on the command line, or before the page was reloaded.
useSession.subscribe(({ session }, before) => {
  const started = session?.current;
  if (!started?.request || started.id === before.session?.current?.id) return;
  const { args, timing, adapter, rerunOnSave } = started.request;
  useRunOptions.setState({ argumentText: joinArguments(args), timing, adapter, rerunOnSave });
});
