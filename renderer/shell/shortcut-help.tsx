import type { ReactElement } from 'react';
import { commands, keysOf } from '../actions/commands.ts';
import { closeDialog, tabNames } from '../actions/ui-state.ts';
import { Dialog } from '../components/dialog.tsx';
import { type Shortcut, timelineShortcuts } from '../timeline/shortcuts.ts';

const appShortcuts: Shortcut[] = [
  ...Object.values(commands).flatMap(({ label, shortcut }) =>
    shortcut ? [{ keys: [shortcut], does: label }] : [],
  ),
  { keys: [`Alt+1 to ${tabNames.length}`], does: 'Show a tab' },
  { keys: ['↑', '↓'], does: 'Select a row of a table' },
  { keys: ['Mod+C'], does: 'Copy the focused table' },
  { keys: ['←', '→'], does: 'Read the focused chart' },
];

function ShortcutList({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactElement {
  return (
    <section>
      <h3 className="muted">{title}</h3>
      <dl>
        {shortcuts.map(({ keys, does }) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{keysOf(key)}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutHelp(): ReactElement {
  return (
    <Dialog title="Keyboard shortcuts" widthPx={780} onClose={closeDialog}>
      <div className="shortcut-help">
        <ShortcutList title="Timeline" shortcuts={timelineShortcuts} />
        <ShortcutList title="Everywhere" shortcuts={appShortcuts} />
      </div>
    </Dialog>
  );
}
