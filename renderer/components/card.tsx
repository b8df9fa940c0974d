import type { ReactElement, ReactNode } from 'react';
import { type Basis, BasisLabel } from './basis.tsx';
import './card.css';

export interface CardProps {
  title: string;
  basis?: Basis;
  /** A few quiet words after the title. */
  note?: string;
  actions?: ReactNode;
  /** Its name in the parent's `grid-template-areas`. */
  area?: string;
  children?: ReactNode;
}

/** One titled cell of a `.card-grid`. */
export function Card({ title, basis, note, actions, area, children }: CardProps): ReactElement {
  return (
    <section className="card" aria-label={title} style={{ gridArea: area }}>
      <header>
        <h2>{title}</h2>
        <span className="card-note muted truncate" title={note}>
          {note}
        </span>
        {basis && <BasisLabel basis={basis} />}
        {actions}
      </header>
      {children}
    </section>
  );
}
