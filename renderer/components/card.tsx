import type { ReactElement, ReactNode, Ref } from 'react';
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
  ref?: Ref<HTMLElement>;
}

/** One titled cell of a `.card-grid`. */
export function Card({ title, basis, note, actions, area, children, ref }: CardProps): ReactElement {
  return (
    <section className="card" aria-label={title} style={{ gridArea: area }} ref={ref}>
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
