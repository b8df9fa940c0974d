import { lazy, type ReactElement, Suspense, useEffect } from 'react';
import { listenForCommands } from '../actions/commands.ts';
import { useUpload } from '../actions/open.ts';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { Toast } from '../components/toast.tsx';
import { DropZone } from '../files/drop-zone.tsx';
import { StartScreen } from '../start/start-screen.tsx';
import { useLoading, useRuns, useSession } from '../state/index.ts';
import { useUi } from '../actions/ui-state.ts';
import { Dialogs } from './dialogs.tsx';
import { hasNoEvents } from './has-no-events.ts';
import { Notices } from './notices.tsx';
import { RunScreen } from './run-screen.tsx';
import { Split } from './split.tsx';
import { Toolbar } from './toolbar.tsx';
import './shell.css';

const Editor = lazy(async () => ({ default: (await import('../editor/editor.tsx')).Editor }));

function Screen(): ReactElement | null {
  const session = useSession((state) => state.session);
  const isEmpty = useRuns(({ current }) => hasNoEvents(current));
  if (session === null) return null;
  const run = session.current;
  const couldNotOpen = run?.status === 'failed' && run.request === null && isEmpty;
  return run === null || couldNotOpen ? <StartScreen session={session} /> : <RunScreen />;
}

function Main({ children }: { children: ReactElement[] }): ReactElement {
  const isLoading = useLoading();
  const isUploading = useUpload((upload) => upload !== null);
  return <main aria-busy={isLoading || isUploading}>{children}</main>;
}

export function App(): ReactElement {
  const isEditing = useUi(({ editor }) => editor !== null);
  useEffect(() => listenForCommands(), []);
  const editor = (
    <ErrorBoundary>
      <Suspense>
        <Editor />
      </Suspense>
    </ErrorBoundary>
  );
  return (
    <div className="app">
      <Toolbar />
      <Main>
        <Notices />
        <Split name="editor" side="left" defaultSize="38%" leastPx={320} pane={isEditing && editor}>
          <ErrorBoundary>
            <Screen />
          </ErrorBoundary>
        </Split>
      </Main>
      <Dialogs />
      <DropZone />
      <Toast />
    </div>
  );
}
