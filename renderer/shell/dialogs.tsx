import type { ReactElement } from 'react';
import { closeDialog, useUi } from '../actions/ui-state.ts';
import { Dialog } from '../components/dialog.tsx';
import { OpenDialog } from '../files/open-dialog.tsx';
import { SaveDialog } from '../files/save-dialog.tsx';
import { ExampleList } from '../start/example-list.tsx';
import { RunForm } from '../start/run-form.tsx';
import { useSession } from '../state/index.ts';
import { ProblemsDialog } from './problems-dialog.tsx';
import { ShortcutHelp } from './shortcut-help.tsx';

export function Dialogs(): ReactElement | null {
  const dialog = useUi((ui) => ui.dialog);
  const session = useSession((state) => state.session);
  if (dialog === null || session === null) return null;
  switch (dialog.kind) {
    case 'open':
      return <OpenDialog mode={dialog.mode} />;
    case 'save':
    case 'export':
      return (
        session.current && (
          <SaveDialog key={dialog.kind} run={session.current} isExport={dialog.kind === 'export'} />
        )
      );
    case 'shortcuts':
      return <ShortcutHelp />;
    case 'problems':
      return <ProblemsDialog />;
    case 'run':
      return (
        <Dialog title="Run a script, a page or an example" widthPx={680} onClose={closeDialog}>
          <RunForm />
          <ExampleList />
        </Dialog>
      );
  }
}
