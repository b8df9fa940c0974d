import type { MouseEvent, ReactElement } from 'react';
import type { EventRef } from '../../trace/analysis/index.ts';
import { formatDuration } from '../../trace/format/units.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { CacheEventKind, kindNames } from '../../trace/model/kinds.ts';
import { currentTrace, reveal } from '../state/index.ts';
import { commandName } from '../timeline/describe.ts';
import { CommandName } from '../views/command-name.tsx';
import { timeOfEvent } from '../views/event-time.ts';
import { Section } from './parts.tsx';

export const cacheEventNames = kindNames(CacheEventKind);

export function eventName({ table, row }: EventRef): string {
  const { strings, spans, cacheEvents, allocations, resources } = currentTrace();
  switch (table) {
    case 'commands':
      return commandName(currentTrace(), row);
    case 'spans':
      return strings[spans.name[row]];
    case 'cacheEvents':
      return `${strings[cacheEvents.cache[row]]} ${cacheEventNames[cacheEvents.kind[row]]}`;
    case 'allocations':
      return strings[resources.label[allocations.resource[row]]] || 'unlabelled';
  }
}

/** Its stamp, or its time. */
function placeOf(event: EventRef): string {
  const trace = currentTrace();
  if (event.table === 'commands') return `#${trace.commands.stamp[event.row]}`;
  const timeUs = timeOfEvent(trace, event);
  return Number.isNaN(timeUs) ? '' : `at ${formatDuration(timeUs)}`;
}

function follow({ currentTarget }: MouseEvent, event: EventRef): void {
  // The link is about to go, and the keyboard's place would go with it.
  const pane = currentTarget.closest<HTMLElement>('.inspector')!;
  pane.focus();
  pane.scrollTo(0, 0);
  reveal(event);
}

/** Goes to another event. */
export function EventLink({ event, children }: { event: EventRef; children?: ReactElement }): ReactElement {
  return (
    <button type="button" className="event-link" onClick={(click) => follow(click, event)}>
      {event.table === 'commands' ? (
        <CommandName row={event.row} />
      ) : (
        <span className="truncate">{shortName(eventName(event))}</span>
      )}
      <span className="muted">{placeOf(event)}</span>
      {children}
    </button>
  );
}

interface RelatedProps {
  title: string;
  table: EventRef['table'];
  rows: number[];
}

/** A section of links, if there are any. */
export function Related({ title, table, rows }: RelatedProps): ReactElement | null {
  return rows.length === 0 ? null : (
    <Section title={title}>
      {rows.map((row, index) => (
        <EventLink key={index} event={{ table, row }} />
      ))}
    </Section>
  );
}
