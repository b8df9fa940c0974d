import type { ReactElement } from 'react';

export function QueueLog(): ReactElement {
  return <div className="view-bar" />;
}
