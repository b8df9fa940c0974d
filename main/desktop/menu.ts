import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand, RunState, SessionState } from '../protocol/types.ts';
import { isActive } from '../session/run.ts';

export interface MenuActions {
  command(command: MenuCommand): void;
  openFile(path: string): void;
  showSavedRuns(): void;
}

const separator: MenuItemConstructorOptions = { type: 'separator' };
const isMac = process.platform === 'darwin';

/** Returns a function to call with each new state. It rebuilds the menu only when that would change it. */
export function menuUpdater(actions: MenuActions): (state: SessionState | null) => void {
  let shown = '';
  return (state) => {
    const recent = state?.recent.map(({ path }) => path) ?? [];
    const status = state?.current?.status ?? null;
    const next = JSON.stringify([recent, status]);
    if (next !== shown) Menu.setApplicationMenu(Menu.buildFromTemplate(template(actions, recent, status)));
    shown = next;
  };
}

function template(
  actions: MenuActions,
  recent: string[],
  status: RunState['status'] | null,
): MenuItemConstructorOptions[] {
  const item = (
    id: MenuCommand,
    label: string,
    accelerator?: string,
    enabled = true,
  ): MenuItemConstructorOptions => ({
    id,
    label,
    accelerator,
    enabled,
    click: () => actions.command(id),
  });
  const hasRun = status !== null;
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('open', '&Open…', 'CmdOrCtrl+O'),
        {
          label: 'Open &Recent',
          enabled: recent.length > 0,
          // A single ampersand would mark an access key.
          submenu: recent.map((path) => ({
            label: path.replaceAll('&', '&&'),
            click: () => actions.openFile(path),
          })),
        },
        item('follow', '&Follow a Log…', 'CmdOrCtrl+Shift+O'),
        item('compare', 'Com&pare With…', undefined, hasRun),
        separator,
        item('save', '&Save As…', 'CmdOrCtrl+S', hasRun),
        item('export', '&Export…', 'CmdOrCtrl+Shift+S', hasRun),
        { label: 'Show Saved R&uns', click: () => actions.showSavedRuns() },
        separator,
        item('close', '&Close Run', 'CmdOrCtrl+W', hasRun),
        ...(isMac ? [] : [{ role: 'quit' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&Run',
      submenu: [
        item('run', '&Run', 'CmdOrCtrl+Enter'),
        item('stop', '&Stop', 'CmdOrCtrl+.', hasRun && isActive({ status })),
        separator,
        item('editor', 'Workload &Editor', 'CmdOrCtrl+E'),
      ],
    },
    { role: 'viewMenu' },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: [item('shortcuts', '&Keyboard Shortcuts'), { role: 'about' }] },
  ];
}
