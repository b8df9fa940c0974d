import { Upload } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { openFiles, openPaths } from '../actions/open.ts';
import { closeDialog, type OpenMode } from '../actions/ui-state.ts';
import { Dialog } from '../components/dialog.tsx';
import { attempt } from '../components/toast.tsx';
import { FormError, useSubmit } from '../components/submission.tsx';
import { useSession } from '../state/index.ts';
import { FileList } from './file-list.tsx';
import { PathInput } from './path-input.tsx';

const LISTED_FILES = 6;

/** A served page's stand-in for the native dialog. Its paths are on the machine that serves it. */
export function OpenDialog({ mode }: { mode: OpenMode }): ReactElement {
  const { recent, savedRuns, workingDirectory } = useSession(({ session }) => session!);
  const [path, setPath] = useState('');
  const [joinedPath, setJoinedPath] = useState('');
  const [follow, setFollow] = useState(mode.follow);
  const picker = useRef<HTMLInputElement>(null);
  const { onSubmit, isBusy, error } = useSubmit(() =>
    openPaths([path, joinedPath].filter(Boolean), { ...mode, follow }),
  );
  const known = new Map([...recent, ...savedRuns.latest].map((file) => [file.path, file]));

  return (
    <Dialog
      title={mode.as === 'baseline' ? 'Compare with a file' : 'Open a recording or log'}
      onClose={closeDialog}
    >
      <form onSubmit={onSubmit}>
        <PathInput
          label="Path"
          placeholder={`Path, from ${workingDirectory}`}
          value={path}
          onChange={setPath}
        />
        <PathInput
          label="Log to join"
          placeholder="Another log of the same run, to join (optional)"
          required={false}
          value={joinedPath}
          onChange={setJoinedPath}
        />
        {known.size > 0 && <FileList files={[...known.values()].slice(0, LISTED_FILES)} onPick={setPath} />}
        <FormError message={error} />
        <footer>
          {mode.as === 'current' && (
            <label className="field">
              <input type="checkbox" checked={follow} onChange={(event) => setFollow(event.target.checked)} />
              Follow as it is written
            </label>
          )}
          <span className="spacer" />
          <input
            type="file"
            multiple
            hidden
            ref={picker}
            onChange={({ target }) => attempt(() => openFiles([...(target.files ?? [])], mode))}
          />
          <button type="button" className="button" disabled={follow} onClick={() => picker.current?.click()}>
            <Upload /> Upload from this computer…
          </button>
          <button className="button primary" disabled={isBusy}>
            Open
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
