import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, WidgetType } from '@codemirror/view';

/** An error or a finding at a line of the text that ran. */
export interface Mark {
  severity: 'error' | 'warning';
  message: string;
  line: number;
  column: number;
  /** The mark is dropped if its line no longer reads so. */
  lineText: string | undefined;
}

class MessageWidget extends WidgetType {
  private readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super();
    this.diagnostic = diagnostic;
  }

  toDOM(): HTMLElement {
    const { severity, message } = this.diagnostic;
    return Object.assign(document.createElement('div'), {
      className: `editor-mark ${severity}`,
      textContent: message,
    });
  }
}

const setMessages = StateEffect.define<Diagnostic[]>();

/** Each mark's text under its line, so that it takes no hover to read. */
export const messageField = StateField.define({
  create: () => Decoration.none,
  update(shown, transaction) {
    const diagnostics = transaction.effects.find((effect) => effect.is(setMessages))?.value;
    if (diagnostics === undefined) return shown.map(transaction.changes);
    const below = (diagnostic: Diagnostic): Decoration =>
      Decoration.widget({ widget: new MessageWidget(diagnostic), block: true, side: 1 });
    return Decoration.set(
      diagnostics.map((diagnostic) => below(diagnostic).range(diagnostic.to)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function setMarks(view: EditorView, marks: Mark[]): void {
  const { doc } = view.state;
  const diagnostics = marks
    .filter(({ line, lineText }) => line >= 1 && line <= doc.lines && doc.line(line).text === lineText)
    .map(({ severity, message, line, column }): Diagnostic => {
      const { from, to, text } = doc.line(line);
      return { severity, message, from: Math.min(to, from + Math.max(0, text.search(/\S/), column - 1)), to };
    });
  const error = diagnostics.find(({ severity }) => severity === 'error');
  view.dispatch(setDiagnostics(view.state, diagnostics), {
    effects: [
      setMessages.of(diagnostics),
      ...(error ? [EditorView.scrollIntoView(error.from, { y: 'center' })] : []),
    ],
  });
}
