import { PencilLine, Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { run } from '../actions/run.ts';
import { closeDialog, editExample } from '../actions/ui-state.ts';
import { IconButton } from '../components/icon-button.tsx';
import { attempt } from '../components/toast.tsx';
import { useSession } from '../state/index.ts';

/** Whole sentences, about two lines of them. */
function openingOf(description: string): string {
  return /^.{50,}?\.(?= [A-Z])/s.exec(description)?.[0] ?? description;
}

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
            <strong>{title}</strong>
            <span className="muted">{openingOf(description)}</span>
          </button>
          <IconButton icon={PencilLine} label={`Edit ${title}`} onClick={() => editExample(id)} />
        </li>
      ))}
    </ul>
  );
}
