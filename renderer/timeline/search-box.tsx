import { ChevronDown, ChevronUp, X } from 'lucide-react';
import type { KeyboardEvent, ReactElement } from 'react';
import type { EventRef } from '../../trace/analysis/index.ts';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount } from '../../trace/format/units.ts';
import { IconButton } from '../components/icon-button.tsx';
import { currentTrace, reveal, setHighlight, useView } from '../state/index.ts';
import { whenIndexed } from './index-feed.ts';
import { stampedRow } from './index/marks.ts';
import { SEARCH_ID } from './input/keys.ts';
import { matchCount, selectedMatchNumber, stepThroughMatches } from './matches.ts';
import { locate } from './places.ts';
import { useTimeline } from './store.ts';

/** The command that the search names by stamp, if it has no time and so no lane to be a match in. */
function untimedMatch(): EventRef | null {
  const { highlight } = useView.getState();
  const row = highlight?.by === 'search' ? stampedRow(currentTrace(), highlight.text) : null;
  if (row === null || matchCount() > 0) return null;
  const event = { table: 'commands', row } as const;
  return locate(event) === null ? event : null;
}

function goToMatch(step: 1 | -1): void {
  const untimed = untimedMatch();
  if (untimed === null) stepThroughMatches(step);
  else reveal(untimed);
}

function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
  // Enter may come before the worker has answered the last letter.
  if (event.key === 'Enter') whenIndexed(() => goToMatch(event.shiftKey ? -1 : 1));
  if (event.key !== 'Escape') return;
  // Keeps the text, and hands the keys back to the timeline.
  event.preventDefault();
  event.currentTarget.closest('.timeline')?.querySelector<HTMLElement>('[role=application]')?.focus();
}

function matchesText(count: number, isPath: boolean): string {
  if (untimedMatch() !== null) return 'not timed';
  const number = selectedMatchNumber();
  if (number !== null) return `${formatCount(number)} of ${formatCount(count)}`;
  return isPath ? `${formatCount(count)} on the path` : plural(count, 'match', 'matches');
}

function MatchStepper(): ReactElement | null {
  // The count's text also follows the selection and the search.
  useView();
  const count = useTimeline(({ index }) => (index?.markedBy ? matchCount() : null));
  const isPath = useTimeline(({ index }) => index?.markedBy === 'path');
  if (count === null) return null;
  return (
    <>
      <output className="muted match-count" aria-label="Matches">
        {matchesText(count, isPath)}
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
