import { OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import './notice.css';

interface Props {
  tone: 'danger' | 'warning';
  text: string;
  /** Links after the text, by label. */
  actions?: Record<string, () => void>;
}

/** A strip across a pane, for as long as something is amiss. */
export function Notice({ tone, text, actions = {} }: Props): ReactElement {
  return (
    <div className={`notice ${tone}`} role="alert">
      {tone === 'danger' ? <OctagonAlert /> : <TriangleAlert />}
      <p title={text}>{text}</p>
      {Object.entries(actions).map(([label, act]) => (
        <button key={label} type="button" className="link" onClick={act}>
          {label}
        </button>
      ))}
    </div>
  );
}
