import { CircleCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Analysis } from '../../trace/analysis/index.ts';
import { findingKey, formatSaving, showFinding } from '../actions/findings.ts';
import { showTab } from '../actions/ui-state.ts';
import { Figure } from '../components/figure.tsx';
import { SeverityIcon } from '../components/severity-icon.tsx';
import { hasNoEvents, useAnalysis, useRuns } from '../state/index.ts';
import { headlineFigures } from './headline-figures.ts';
import './headline.css';

const SHOWN_FINDINGS = 2;

function TopFindings({ analysis: { findings } }: { analysis: Analysis }): ReactElement {
  const isFinal = useAnalysis((state) => state.isFinal);
  if (findings.length === 0) {
    return (
      <p className="top-findings none muted">
        <CircleCheck /> {isFinal ? 'No findings' : 'No findings so far'}
      </p>
    );
  }
  return (
    <ul className="top-findings" aria-label="Top findings">
      {findings.slice(0, SHOWN_FINDINGS).map((finding) => (
        <li key={findingKey(finding)}>
          <button type="button" title={finding.message} onClick={() => showFinding(finding)}>
            <SeverityIcon severity={finding.severity} />
            <span className="truncate">{finding.title}</span>
            {formatSaving(finding) && <span className="muted">est. {formatSaving(finding)}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Headline(): ReactElement {
  const analysis = useAnalysis((state) => state.analysis);
  const isEmpty = useRuns(({ current }) => hasNoEvents(current));
  return (
    <section className="headline" aria-label="Headline figures">
      {analysis ? (
        <>
          <div className="headline-figures">
            {headlineFigures(analysis).map(({ tab, ...figure }) => (
              <button key={figure.label} type="button" onClick={() => showTab(tab)}>
                <Figure {...figure} />
              </button>
            ))}
          </div>
          <TopFindings analysis={analysis} />
        </>
      ) : (
        <p className="headline-waiting muted">{isEmpty ? 'No events yet' : 'Analysing…'}</p>
      )}
    </section>
  );
}
