import { type ReactElement, type ReactNode, useEffect } from 'react';
import { listenForCommands } from '../actions/commands.ts';
import { useUpload } from '../actions/open.ts';
import { useUi } from '../actions/ui-state.ts';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { lazyComponent } from '../components/lazy-component.tsx';
import { Toast } from '../components/toast.tsx';
import { DropZone } from '../files/drop-zone.tsx';
import { StartScreen } from '../start/start-screen.tsx';
import { hasNoEvents, useLoading, useRuns, useSession } from '../state/index.ts';
import { Dialogs } from './dialogs.tsx';
import { Headline } from './headline.tsx';
import { Notices } from './notices.tsx';
import { RunScreen } from './run-screen.tsx';
import { Split } from './split.tsx';
import { Toolbar } from './toolbar.tsx';
import './shell.css';

const Editor = lazyComponent<object>(async () => (await import('../editor/editor.tsx')).Editor);

/** False on the start screen, which also stays up when a file turns out to be unreadable. */
function useShowsRun(): boolean {
  const isEmpty = useRuns(({ current }) => hasNoEvents(current));
  return useSession(({ session }) => {
    const run = session?.current;
    return Boolean(run) && !(isEmpty && run?.status === 'failed' && run.request === null);
  });
}

function Main({ children }: { children: ReactNode }): ReactElement {
  const isLoading = useLoading();
  const isUploading = useUpload((upload) => upload !== null);
  return <main aria-busy={isLoading || isUploading}>{children}</main>;
}

export function App(): ReactElement {
  const isEditing = useUi(({ editor }) => editor !== null);
  const showsRun = useShowsRun();
  useEffect(() => listenForCommands(), []);
  const editor = (
    <ErrorBoundary>
      <Editor />
    </ErrorBoundary>
  );
  return (
    <div className="app">
      <Toolbar showsRun={showsRun} />
      <Main>
        <Notices />
        {showsRun && <Headline />}
        <Split name="editor" side="left" defaultSize="40%" leastPx={320} pane={isEditing && editor}>
          <ErrorBoundary>{showsRun ? <RunScreen /> : <StartScreen />}</ErrorBoundary>
        </Split>
      </Main>
      <Dialogs />
      <DropZone />
      <Toast />
    </div>
  );
}
