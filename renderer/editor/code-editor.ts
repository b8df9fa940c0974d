import { indentWithTab } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, WidgetType } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { RunState } from '../../main/protocol/types.ts';

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--code-literal)' },
  { tag: [tags.string, tags.regexp], color: 'var(--code-string)' },
  {
    tag: [tags.typeName, tags.className, tags.function(tags.variableName), tags.function(tags.propertyName)],
    color: 'var(--code-type)',
  },
  { tag: tags.comment, color: 'var(--text-muted)' },
]);

class MessageWidget extends WidgetType {
  private readonly message: string;

  constructor(message: string) {
    super();
    this.message = message;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement('div'), {
      className: 'editor-error',
      textContent: this.message,
    });
  }
}

const setMessage = StateEffect.define<{ at: number; message: string } | null>();

/** The error's text under its line, so that it takes no hover to read. */
const messageField = StateField.define({
  create: () => Decoration.none,
  update(shown, transaction) {
    const effect = transaction.effects.find((effect) => effect.is(setMessage));
    if (effect === undefined) return shown.map(transaction.changes);
    if (effect.value === null) return Decoration.none;
    const widget = new MessageWidget(effect.value.message);
    return Decoration.set(Decoration.widget({ widget, block: true, side: 1 }).range(effect.value.at));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function createEditor(
  parent: HTMLElement,
  text: string,
  onChange: (text: string) => void,
): EditorView {
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      javascript({ typescript: true }),
      syntaxHighlighting(highlighting),
      lintGutter(),
      messageField,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        'aria-label': 'Workload code. Press Escape, then Tab, to leave.',
        tabindex: '0',
      }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
}

/** One step of the history, so it can be undone. */
export function replaceText(view: EditorView, text: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    scrollIntoView: true,
  });
  markError(view, null);
}

export function markError(view: EditorView, error: RunState['errorAt']): void {
  if (error === null) return view.dispatch(setDiagnostics(view.state, []), { effects: setMessage.of(null) });
  const { doc } = view.state;
  const line = doc.line(Math.max(1, Math.min(error.line, doc.lines)));
  const from = Math.min(line.to, line.from + Math.max(0, error.column - 1));
  const diagnostic: Diagnostic = { from, to: line.to, severity: 'error', message: error.message };
  view.dispatch(setDiagnostics(view.state, [diagnostic]), {
    effects: [
      setMessage.of({ at: line.to, message: error.message }),
      EditorView.scrollIntoView(from, { y: 'center' }),
    ],
  });
}
