import type { ReactElement, ReactNode } from 'react';
import './empty-state.css';

/** Stands in for a view that has no data: the title says what is missing, the children why and how to get it. */
export function EmptyState({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="empty-state">
      <strong>{title}</strong>
      <div className="muted">{children}</div>
    </div>
  );
}
