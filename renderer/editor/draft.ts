import type { Params } from '../../main/protocol/types.ts';
import { useDraft } from '../actions/run.ts';
import { showError } from '../components/toast.tsx';
import { request, useSession } from '../state/index.ts';

let isSaving = false;

async function saveUntilCurrent(): Promise<void> {
  let saved: string | null = null;
  for (let text = useDraft.getState(); text !== null && text !== saved; text = useDraft.getState()) {
    await request('saveDraft', { text });
    saved = text;
  }
}

/** Every change goes to the host's disk at once, so that a crash loses nothing. */
export function setDraft(text: string): void {
  useDraft.setState(text, true);
  if (isSaving) return;
  isSaving = true;
  saveUntilCurrent()
    .catch(showError)
    .finally(() => (isSaving = false));
}

export async function textOf(workload: Params<'workloadText'>['workload']): Promise<string> {
  return (await request('workloadText', { workload })).replaceAll('\r\n', '\n');
}

function exampleTexts(): Promise<string[]> {
  return Promise.all(
    useSession.getState().session!.examples.map(({ id }) => textOf({ kind: 'example', id })),
  );
}

/** The text as it was left, or the first example. */
export async function loadDraft(): Promise<string> {
  const text = useDraft.getState() ?? (await request('draft', {})) ?? (await exampleTexts())[0] ?? '';
  useDraft.setState(text, true);
  return text;
}

/** Whether replacing this text would lose work. */
export async function isOwnWork(text: string): Promise<boolean> {
  return text.trim() !== '' && !(await exampleTexts()).includes(text);
}
