import type { ReactElement } from 'react';

export function Timeline(): ReactElement {
  return <div className="view-bar" />;
}
