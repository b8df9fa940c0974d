import { create } from 'zustand';
import type { Params } from '../../main/protocol/types.ts';
import { useSession, useView } from '../state/index.ts';

export const tabNames = [
  'Overview',
  'Dependencies',
  'Barriers',
  'Caches',
  'Kernels',
  'Memory',
  'Log',
  'Output',
  'Compare',
] as const;
export type TabName = (typeof tabNames)[number];

export type OpenMode = Omit<Params<'open'>, 'paths'>;

export type DialogRequest =
  { kind: 'run' | 'save' | 'export' | 'shortcuts' | 'problems' } | { kind: 'open'; mode: OpenMode };

interface UiStore {
  tab: TabName;
  dialog: DialogRequest | null;
  /** Null while the editor is closed. A new object each time that an example is to be loaded into it. */
  editor: { exampleId: string | null } | null;
  showsInspector: boolean;
  /** The finding that the inspector shows, by `findingKey`. Null for the top one. */
  finding: string | null;
}

/** Below this, the editor and the inspector take turns. */
const ROOM_FOR_BOTH_PX = 1600;

/** What the window shows, as opposed to what it knows about the run. */
export const useUi = create<UiStore>(() => ({
  tab: 'Overview',
  dialog: null,
  editor: null,
  showsInspector: true,
  finding: null,
}));

export function showTab(tab: TabName): void {
  useUi.setState({ tab });
}

export function showDialog(dialog: DialogRequest): void {
  useUi.setState({ dialog });
}

export function editExample(exampleId: string): void {
  useUi.setState({ dialog: null, editor: { exampleId } });
}

export function closeDialog(): void {
  useUi.setState({ dialog: null });
}

useSession.subscribe(({ session }, before) => {
  const [run, previous] = [session?.current, before.session?.current];
  // A rerun keeps its tab, so that the effect of an edit shows where the user is looking.
  const isRerun = run?.request && run.title === previous?.title && previous.status !== 'failed';
  if (run?.id !== previous?.id)
    useUi.setState(isRerun ? { finding: null } : { finding: null, tab: 'Overview' });
  if (run?.request && run.status === 'failed' && run.outputChunks > 0) {
    if (previous?.id !== run.id || previous.status !== 'failed') showTab('Output');
  }
});

useUi.subscribe(({ editor }, before) => {
  const wasToggled = (editor === null) !== (before.editor === null);
  if (wasToggled && innerWidth < ROOM_FOR_BOTH_PX) useUi.setState({ showsInspector: editor === null });
});

useView.subscribe(({ selection }, before) => {
  if (selection !== null && before.selection === null) useUi.setState({ showsInspector: true });
});
