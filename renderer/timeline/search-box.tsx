import { ChevronDown, ChevronUp, X } from 'lucide-react';
import type { KeyboardEvent, ReactElement } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount } from '../../trace/format/units.ts';
import { IconButton } from '../components/icon-button.tsx';
import { setHighlight, useView } from '../state/index.ts';
import { whenIndexed } from './index-feed.ts';
import { SEARCH_ID } from './input/keys.ts';
import { matchCount, selectedMatchNumber, stepThroughMatches } from './matches.ts';
import { useTimeline } from './store.ts';

function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
  // Enter may come before the worker has answered the last letter.
  if (event.key === 'Enter') whenIndexed(() => stepThroughMatches(event.shiftKey ? -1 : 1));
  if (event.key !== 'Escape') return;
  // Keeps the text, and hands the keys back to the timeline.
  event.preventDefault();
  event.currentTarget.closest('.timeline')?.querySelector<HTMLElement>('[role=application]')?.focus();
}

function MatchStepper(): ReactElement | null {
  useView(({ selection }) => selection);
  const count = useTimeline(({ index }) => (index?.markedBy ? matchCount() : null));
  const isPath = useTimeline(({ index }) => index?.markedBy === 'path');
  if (count === null) return null;
  const number = selectedMatchNumber();
  const all = isPath ? `${formatCount(count)} on the path` : plural(count, 'match', 'matches');
  return (
    <>
      <output className="muted match-count" aria-label="Matches">
        {number === null ? all : `${formatCount(number)} of ${formatCount(count)}`}
      </output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        disabled={count === 0}
        onClick={() => stepThroughMatches(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        disabled={count === 0}
        onClick={() => stepThroughMatches(1)}
      />
    </>
  );
}

export function SearchBox(): ReactElement {
  const highlight = useView((view) => view.highlight);
  return (
    <>
      <input
        id={SEARCH_ID}
        className="input"
        type="search"
        placeholder="Search ( / )"
        aria-label="Search the timeline"
        autoComplete="off"
        spellCheck={false}
        value={highlight?.by === 'search' ? highlight.text : ''}
        onChange={({ target: { value } }) =>
          setHighlight(value.trim() === '' ? null : { by: 'search', text: value })
        }
        onKeyDown={onKeyDown}
      />
      {highlight !== null && highlight.by !== 'search' && (
        <span className="chip">
          <span className="truncate">
            {highlight.by === 'name' ? shortName(highlight.name) : highlight.label}
          </span>
          <IconButton icon={X} label="Clear the highlight" onClick={() => setHighlight(null)} />
        </span>
      )}
      <MatchStepper />
    </>
  );
}
