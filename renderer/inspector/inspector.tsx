import { Copy, X } from 'lucide-react';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import type { EventRef } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { useUi } from '../actions/ui-state.ts';
import { copyText } from '../components/copy.ts';
import { IconButton } from '../components/icon-button.tsx';
import { select, useAnalysis, useView } from '../state/index.ts';
import { CommandName } from '../views/command-name.tsx';
import { CommandDetails } from './command-details.tsx';
import { eventName } from './event-link.tsx';
import { FindingDetails } from './finding-details.tsx';
import { AllocationDetails, CacheEventDetails, SpanDetails } from './host-details.tsx';
import { Section } from './parts.tsx';
import { RunDetails } from './run-details.tsx';
import './inspector.css';

const details = {
  commands: CommandDetails,
  spans: SpanDetails,
  cacheEvents: CacheEventDetails,
  allocations: AllocationDetails,
};

function Selected({ event }: { event: EventRef }): ReactElement {
  const name = eventName(event);
  const Details = details[event.table];
  return (
    <>
      <header className="view-bar">
        <h2 className="truncate spacer">
          {event.table === 'commands' ? <CommandName row={event.row} /> : shortName(name)}
        </h2>
        <IconButton icon={Copy} label="Copy the name" onClick={() => copyText(name, 'the name')} />
        <IconButton icon={X} label="Clear the selection" onClick={() => select(null)} />
      </header>
      <Details key={event.row} row={event.row} />
      {(name !== shortName(name) || name.length > 30) && (
        <Section title="Full name">
          <pre className="code wrapped">{name}</pre>
        </Section>
      )}
    </>
  );
}

function Unselected(): ReactElement {
  const findings = useAnalysis(({ analysis }) => analysis?.findings);
  return (
    <>
      {findings && findings.length > 0 && <FindingDetails findings={findings} />}
      <RunDetails />
      <p className="inspector-hint muted">
        Select an event on the timeline or in a table to see why it waited.
      </p>
    </>
  );
}

export function Inspector(): ReactElement {
  const selection = useView((view) => view.selection);
  const finding = useUi((ui) => ui.finding);
  const pane = useRef<HTMLElement>(null);
  // Between events of one kind it stays where it is, so that one field can be compared.
  useLayoutEffect(() => void pane.current!.scrollTo(0, 0), [selection?.table, finding]);
  return (
    <section className="inspector" aria-label="Inspector" tabIndex={0} ref={pane}>
      {selection ? <Selected event={selection} /> : <Unselected />}
    </section>
  );
}
