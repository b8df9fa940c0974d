import { type ReactElement, useState } from 'react';
import type { RunState, SaveFormat } from '../../main/protocol/types.ts';
import { hasNativeDialogs } from '../actions/open.ts';
import { saveFormats, saveThroughNativeDialog, saveTo, suggestedName } from '../actions/save.ts';
import { closeDialog } from '../actions/ui-state.ts';
import { Dialog } from '../components/dialog.tsx';
import { FormError, useSubmit } from '../components/submission.tsx';
import { useSession } from '../state/index.ts';
import { PathInput } from './path-input.tsx';
import './files.css';

const exportFormats: SaveFormat[] = ['chrome', 'csv', 'jsonl', 'cldnn'];

export function SaveDialog({ run, isExport }: { run: RunState; isExport: boolean }): ReactElement {
  const workingDirectory = useSession(({ session }) => session?.workingDirectory);
  const [format, setFormat] = useState<SaveFormat>(isExport ? 'chrome' : 'qscope');
  const [typedPath, setTypedPath] = useState<string | null>(null);
  const [takenPath, setTakenPath] = useState<string | null>(null);
  const path = typedPath ?? suggestedName(run, format);
  const isTaken = path === takenPath;
  const { onSubmit, isBusy, error } = useSubmit(async () => {
    if (hasNativeDialogs()) await saveThroughNativeDialog(run, format);
    else if (!(await saveTo(run, path, format, isTaken))) setTakenPath(path);
  });
  const chooseFormat = (choice: SaveFormat): void => {
    const { ending } = saveFormats[format];
    if (typedPath?.endsWith(ending))
      setTypedPath(typedPath.slice(0, -ending.length) + saveFormats[choice].ending);
    setFormat(choice);
  };
  const verb = isExport ? 'Export' : 'Save';

  return (
    <Dialog title={isExport ? 'Export' : 'Save the recording'} onClose={closeDialog}>
      <form onSubmit={onSubmit}>
        {isExport && (
          <div className="format-list" role="radiogroup" aria-label="Format">
            {exportFormats.map((choice) => (
              <label key={choice}>
                <input
                  type="radio"
                  name="format"
                  checked={choice === format}
                  onChange={() => chooseFormat(choice)}
                />
                <span>{saveFormats[choice].label}</span>
                <span className="muted">{saveFormats[choice].description}</span>
              </label>
            ))}
          </div>
        )}
        {!hasNativeDialogs() && (
          <>
            <PathInput label="Path" value={path} onChange={setTypedPath} />
            <p className="muted">A relative path starts from {workingDirectory}</p>
          </>
        )}
        <FormError
          message={error ?? (isTaken ? 'That file exists. Replace it, or choose another name.' : null)}
        />
        <footer>
          <span className="muted spacer">The file can hold shader source and file paths.</span>
          <button className="button primary" disabled={isBusy}>
            {isBusy ? 'Writing…' : isTaken ? 'Replace' : verb}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
