import { messageOf } from '../../trace/model/user-error.ts';
import { useDraft } from '../actions/run.ts';
import { showError } from '../components/toast.tsx';
import { request, useSession } from '../state/index.ts';

let isSaving = false;
let isSaved = true;

async function saveUntilCurrent(): Promise<void> {
  while (!isSaved) {
    const text = useDraft.getState()!;
    await request('saveDraft', { text });
    isSaved = text === useDraft.getState();
  }
}

/** Every change goes to the host's disk at once, so that a crash loses nothing. */
export function setDraft(text: string): void {
  useDraft.setState(text, true);
  isSaved = false;
  if (isSaving) return;
  isSaving = true;
  saveUntilCurrent()
    .catch((error: unknown) =>
      showError(new Error(`Your text is not saved. Keep it with “Save as a file”.\n${messageOf(error)}`)),
    )
    .finally(() => (isSaving = false));
}

// Not on the desktop, where Electron would refuse to close the window without saying why.
addEventListener('beforeunload', (event) => {
  if (!isSaved && useSession.getState().session?.host === 'server') event.preventDefault();
});

export async function exampleText(id: string): Promise<string> {
  return (await request('exampleText', { id })).replaceAll('\r\n', '\n');
}

function exampleTexts(): Promise<string[]> {
  return Promise.all(useSession.getState().session!.examples.map(({ id }) => exampleText(id)));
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
