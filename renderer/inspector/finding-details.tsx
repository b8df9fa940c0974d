import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Finding } from '../../trace/analysis/index.ts';
import { formatCount } from '../../trace/format/units.ts';
import { findingKey, formatSaving, showFinding } from '../actions/findings.ts';
import { useUi } from '../actions/ui-state.ts';
import { BasisLabel } from '../components/basis.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { SeverityIcon } from '../components/severity-icon.tsx';
import { EventLink } from './event-link.tsx';
import { Section } from './parts.tsx';
import { Source } from './source.tsx';

const LINKED_EVENTS = 3;

/** The chosen finding, or the top one. */
export function FindingDetails({ findings }: { findings: Finding[] }): ReactElement {
  const key = useUi((ui) => ui.finding);
  const index = Math.max(
    0,
    findings.findIndex((finding) => findingKey(finding) === key),
  );
  const finding = findings[index];
  const saving = formatSaving(finding);
  const turn = (by: number): void => showFinding(findings.at((index + by) % findings.length)!);
  return (
    <>
      <header className="view-bar">
        <h2 className="spacer">
          Finding {index + 1} of {findings.length}
        </h2>
        <IconButton
          icon={ChevronLeft}
          label="Previous finding"
          disabled={findings.length === 1}
          onClick={() => turn(-1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next finding"
          disabled={findings.length === 1}
          onClick={() => turn(1)}
        />
      </header>
      <div className="inspector-section finding">
        <h3>
          <SeverityIcon severity={finding.severity} /> {finding.title}
        </h3>
        <p>{finding.message}</p>
        <div className="finding-fix">
          <strong>
            {saving ? `Fix, to save about ${saving}` : 'Fix'} {saving && <BasisLabel basis="modelled" />}
          </strong>
          <p>{finding.fix}</p>
        </div>
      </div>
      <Source location={finding.source} />
      <Section title="Evidence" actions={<code className="muted">{finding.rule}</code>}>
        <ul className="evidence">
          {finding.evidence.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
        {finding.events.slice(0, LINKED_EVENTS).map((event, index) => (
          <EventLink key={index} event={event} />
        ))}
        {finding.eventCount > LINKED_EVENTS && (
          <button type="button" className="link" onClick={() => showFinding(finding)}>
            Mark {finding.events.length < finding.eventCount && `the first ${finding.events.length} of `}
            {formatCount(finding.eventCount)} on the timeline
          </button>
        )}
      </Section>
    </>
  );
}
