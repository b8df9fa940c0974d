import type { MenuCommand, RunState } from '../../main/protocol/types.ts';
import { attempt } from '../components/toast.tsx';
import { onMenuCommand, request, useSession } from '../state/index.ts';
import { AS_BASELINE, AS_CURRENT, chooseAndOpen, hasNativeDialogs } from './open.ts';
import { runWhatIsShown, toggleEditor } from './run.ts';
import { saveThroughNativeDialog } from './save.ts';
import { showDialog, showTab, tabNames, useUi } from './ui-state.ts';

interface Command {
  label: string;
  /** `Mod` is Ctrl, or ⌘ on a Mac. */
  shortcut?: string;
  action: () => Promise<unknown> | void;
}

function withRun(action: (run: RunState) => Promise<unknown> | void): Command['action'] {
  return () => {
    const run = useSession.getState().session?.current;
    return run ? action(run) : undefined;
  };
}

export const commands: Record<MenuCommand, Command> = {
  open: { label: 'Open a recording or log', shortcut: 'Mod+O', action: () => chooseAndOpen(AS_CURRENT) },
  follow: {
    label: 'Follow a log as it is written',
    shortcut: 'Mod+Shift+O',
    action: () => chooseAndOpen({ ...AS_CURRENT, follow: true }),
  },
  compare: { label: 'Compare with a file', action: withRun(() => chooseAndOpen(AS_BASELINE)) },
  save: {
    label: 'Save the recording',
    shortcut: 'Mod+S',
    action: withRun((run) =>
      hasNativeDialogs() ? saveThroughNativeDialog(run, 'qscope') : showDialog({ kind: 'save' }),
    ),
  },
  export: { label: 'Export', shortcut: 'Mod+Shift+S', action: withRun(() => showDialog({ kind: 'export' })) },
  close: { label: 'Close the run', action: withRun(() => request('close', {})) },
  run: { label: 'Run', shortcut: 'Mod+Enter', action: runWhatIsShown },
  stop: { label: 'Stop', shortcut: 'Mod+.', action: withRun(() => request('stop', {})) },
  editor: { label: 'Workload editor', shortcut: 'Mod+E', action: toggleEditor },
  shortcuts: { label: 'Keyboard shortcuts', shortcut: '?', action: () => showDialog({ kind: 'shortcuts' }) },
};

export function perform(name: MenuCommand): void {
  attempt(commands[name].action);
}

const isMac = navigator.userAgent.includes('Mac');

/** A shortcut as this platform's keyboard labels it. */
export function keysOf(shortcut: string): string {
  return shortcut.replace('Mod', isMac ? '⌘' : 'Ctrl');
}

export function tooltipOf(name: MenuCommand): string {
  const { label, shortcut } = commands[name];
  return shortcut ? `${label} (${keysOf(shortcut)})` : label;
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.repeat || document.querySelector('dialog[open]')) return;
  const hasMod = isMac ? event.metaKey : event.ctrlKey;
  const target = event.target as HTMLElement;
  if (!hasMod && (target.isContentEditable || target.matches('input, textarea'))) return;

  const tab = event.altKey && !hasMod ? tabNames[Number(event.code.replace('Digit', '')) - 1] : undefined;
  const pressed = hasMod && !event.altKey ? `Mod+${event.shiftKey ? 'Shift+' : ''}${event.key}` : event.key;
  const names = Object.keys(commands) as MenuCommand[];
  const name = names.find((name) => commands[name].shortcut?.toLowerCase() === pressed.toLowerCase());
  if (tab) showTab(tab);
  else if (name) perform(name);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Returns a function that stops listening. */
export function listenForCommands(): () => void {
  // Capturing, so that the editor's own meaning of Ctrl+Enter never applies.
  window.addEventListener('keydown', onKeyDown, true);
  const stopMenu = onMenuCommand((name) => {
    useUi.setState({ dialog: null });
    perform(name);
  });
  return () => {
    window.removeEventListener('keydown', onKeyDown, true);
    stopMenu();
  };
}
