import {
  ChevronsRight,
  Code,
  FileOutput,
  FolderOpen,
  House,
  Keyboard,
  type LucideIcon,
  PanelRight,
  Play,
  Plus,
  Save,
  Square,
} from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import type { MenuCommand, RunState } from '../../main/protocol/types.ts';
import logo from '../../packaging/icon.svg';
import { commands, perform, tooltipOf } from '../actions/commands.ts';
import { showDialog, useUi } from '../actions/ui-state.ts';
import { IconButton } from '../components/icon-button.tsx';
import { isLive, setFollow, useSession, useView } from '../state/index.ts';
import { RunIdentity } from './run-identity.tsx';
import { ScopePicker } from './scope-picker.tsx';
import './toolbar.css';

function CommandButton({ name, icon }: { name: MenuCommand; icon: LucideIcon }): ReactElement {
  return (
    <IconButton
      icon={icon}
      label={commands[name].label}
      title={tooltipOf(name)}
      onClick={() => perform(name)}
    />
  );
}

/** In a narrow window, only the icon shows. */
function LabelledButton({ icon: Icon, label, ...button }: ComponentProps<typeof IconButton>): ReactElement {
  return (
    <button type="button" className="button quiet" title={label} {...button}>
      <Icon /> <span className="toolbar-label">{label}</span>
    </button>
  );
}

function LiveControls(): ReactElement {
  const follow = useView((view) => view.follow);
  return (
    <>
      <LabelledButton
        icon={ChevronsRight}
        label="Follow live"
        title="Keep the newest events in view"
        aria-pressed={follow}
        onClick={() => setFollow(!follow)}
      />
      <button
        type="button"
        className="button run-control"
        title={tooltipOf('stop')}
        onClick={() => perform('stop')}
      >
        <Square fill="currentColor" /> Stop
      </button>
    </>
  );
}

function RunControls({ run }: { run: RunState }): ReactElement {
  const isEditing = useUi(({ editor }) => editor !== null);
  return (
    <>
      <LabelledButton icon={Plus} label="New run" onClick={() => showDialog({ kind: 'run' })} />
      {isLive(run) && <LiveControls />}
      {!isLive(run) && run.request && !isEditing && (
        <button
          type="button"
          className="button primary run-control"
          title={tooltipOf('run')}
          onClick={() => perform('run')}
        >
          <Play /> Run again
        </button>
      )}
    </>
  );
}

export function Toolbar({ showsRun }: { showsRun: boolean }): ReactElement {
  const run = useSession(({ session }) => (showsRun ? session?.current : null));
  const hasSession = useSession(({ session }) => session !== null);
  const isConnected = useSession(({ connectionError }) => connectionError === null);
  const isEditing = useUi(({ editor }) => editor !== null);
  const showsInspector = useUi((ui) => ui.showsInspector);
  return (
    <header className="toolbar">
      <title>{run ? `${run.title} – Queuescope` : 'Queuescope'}</title>
      <img src={logo} width={24} height={24} alt="" />
      {run ? <RunIdentity run={run} /> : <h1 className="spacer">Queuescope</h1>}
      {run && <ScopePicker />}
      {hasSession && (
        <div className="toolbar-group">
          <LabelledButton
            icon={Code}
            label="Editor"
            title={tooltipOf('editor')}
            aria-pressed={isEditing}
            onClick={() => perform('editor')}
          />
          {run && isConnected && <RunControls run={run} />}
        </div>
      )}
      {run && isConnected && (
        <div className="toolbar-group">
          <CommandButton name="close" icon={House} />
          <CommandButton name="open" icon={FolderOpen} />
          <CommandButton name="save" icon={Save} />
          <CommandButton name="export" icon={FileOutput} />
        </div>
      )}
      <div className="toolbar-group">
        <CommandButton name="shortcuts" icon={Keyboard} />
        {run && (
          <IconButton
            icon={PanelRight}
            label="Inspector"
            aria-pressed={showsInspector}
            onClick={() => useUi.setState({ showsInspector: !showsInspector })}
          />
        )}
      </div>
    </header>
  );
}
