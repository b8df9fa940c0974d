import type { ReactElement } from 'react';

const KEPT_END_CHARACTERS = 14;

/** Loses its middle where there is no room, since kernel names and cache keys mostly differ at their ends. */
export function LongText({ text }: { text: string }): ReactElement {
  if (text.length <= 2 * KEPT_END_CHARACTERS) return <span className="truncate">{text}</span>;
  return (
    <span className="long-text">
      <span>{text.slice(0, -KEPT_END_CHARACTERS)}</span>
      <span>{text.slice(-KEPT_END_CHARACTERS)}</span>
    </span>
  );
}
