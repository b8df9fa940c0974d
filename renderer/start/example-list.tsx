import { PencilLine, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { run } from '../actions/run.ts';
import { closeDialog, useUi } from '../actions/ui-state.ts';
import { IconButton } from '../components/icon-button.tsx';
import { attempt } from '../components/toast.tsx';
import { useSession } from '../state/index.ts';

export function ExampleList(): ReactElement {
  const examples = useSession(({ session }) => session!.examples);
  return (
    <ul className="example-list">
      {examples.map(({ id, title, description }) => (
        <li key={id}>
          <button
            type="button"
            className="example"
            title={description}
            onClick={() => {
              closeDialog();
              attempt(() => run({ kind: 'example', id }));
            }}
          >
            <Play role="img" aria-label="Run" />
            <strong className="truncate">{title}</strong>
            <span className="muted">{description}</span>
          </button>
          <IconButton
            icon={PencilLine}
            label={`Edit ${title}`}
            onClick={() => useUi.setState({ dialog: null, editor: { from: { kind: 'example', id } } })}
          />
        </li>
      ))}
    </ul>
  );
}
