import type { EditorView } from '@codemirror/view';
import { Download, Play, X } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { keysOf, perform, tooltipOf } from '../actions/commands.ts';
import { editExample, useUi } from '../actions/ui-state.ts';
import { download } from '../components/download.ts';
import { IconButton } from '../components/icon-button.tsx';
import { Notice } from '../components/notice.tsx';
import { showError } from '../components/toast.tsx';
import { RunOptionFields } from '../start/run-options.tsx';
import { useSession } from '../state/index.ts';
import { createEditor, replaceText } from './code-editor.ts';
import { exampleText, isOwnWork, loadDraft, setDraft } from './draft.ts';
import { useRunMarks } from './use-run-marks.ts';
import './editor.css';

export function Editor(): ReactElement {
  const examples = useSession(({ session }) => session!.examples);
  const asked = useUi(({ editor }) => editor);
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView | null>(null);
  /** Text that waits for the user to agree to losing theirs. */
  const [offered, setOffered] = useState<string | null>(null);

  useEffect(() => {
    let created: EditorView | undefined;
    loadDraft().then((text) => {
      if (parent.current === null) return;
      created = createEditor(parent.current, text, setDraft);
      created.focus();
      setView(created);
    }, showError);
    return () => created?.destroy();
  }, []);

  useEffect(() => {
    if (!view || !asked?.exampleId) return;
    Promise.all([exampleText(asked.exampleId), isOwnWork(view.state.doc.toString())]).then(
      ([text, wouldLoseWork]) => {
        if (wouldLoseWork) setOffered(text);
        else replaceText(view, text);
      },
      showError,
    );
  }, [view, asked]);

  useRunMarks(view);

  const answer = (isAgreed: boolean): void => {
    if (isAgreed && view && offered !== null) replaceText(view, offered);
    setOffered(null);
    view?.focus();
  };
  return (
    <section className="editor" aria-label="Workload editor">
      <div className="view-bar">
        <select
          className="input"
          aria-label="Start from an example"
          value=""
          onChange={({ target }) => editExample(target.value)}
        >
          <option value="" disabled>
            Start from an example…
          </option>
          {examples.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
        <span className="spacer" />
        <button
          type="button"
          className="button primary"
          title={tooltipOf('run')}
          disabled={!view}
          onClick={() => perform('run')}
        >
          <Play /> Run <span className="editor-keys">{keysOf('Mod+Enter')}</span>
        </button>
        <IconButton
          icon={Download}
          label="Save as a file"
          onClick={() => download(new Blob([view?.state.doc.toString() ?? '']), 'workload.ts')}
        />
        <IconButton icon={X} label="Close the editor" onClick={() => perform('editor')} />
      </div>
      {offered !== null && (
        <Notice
          tone="warning"
          text="Replace your text with the example?"
          actions={{ Replace: () => answer(true), 'Keep mine': () => answer(false) }}
        />
      )}
      <div className="editor-text" ref={parent} />
      <RunOptionFields />
    </section>
  );
}
