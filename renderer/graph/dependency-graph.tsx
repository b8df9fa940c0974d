import type { ReactElement } from 'react';

export function DependencyGraph(): ReactElement {
  return <div className="view-bar" />;
}
