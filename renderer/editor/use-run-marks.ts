import type { EditorView } from '@codemirror/view';
import { useEffect } from 'react';
import type { RunState } from '../../main/protocol/types.ts';
import type { Finding } from '../../trace/analysis/index.ts';
import { formatSaving } from '../actions/findings.ts';
import { useAnalysis, useSession } from '../state/index.ts';
import { lineOf, shortLocation } from '../views/wording.ts';
import { type Mark, setMarks } from './marks.ts';

function marksOf({ request, errorAt, title }: RunState, findings: Finding[]): Mark[] {
  if (request?.workload.kind !== 'draft') return [];
  const lines = request.workload.text.split('\n');
  const advice = findings
    .filter(({ source }) => source && shortLocation(source).startsWith(`${title}:`))
    .map((finding) => {
      const saving = formatSaving(finding);
      const message = `${finding.title}${saving ? ` (est. ${saving})` : ''}. ${finding.fix}`;
      return { severity: 'warning' as const, message, line: lineOf(finding.source!), column: 1 };
    });
  const marks = errorAt ? [{ ...errorAt, severity: 'error' as const }] : advice;
  return marks.map((mark) => ({ ...mark, lineText: lines[mark.line - 1] }));
}

/** Marks where the editor's last run failed, or else the lines that its findings name. */
export function useRunMarks(view: EditorView | null): void {
  const run = useSession(({ session }) => session?.current);
  const findings = useAnalysis(({ whole, isFinal }) => (isFinal ? whole?.findings : undefined));
  // As text, so that only a real change moves the editor.
  const marks = JSON.stringify(run ? marksOf(run, findings ?? []) : []);
  useEffect(() => {
    if (view) setMarks(view, JSON.parse(marks));
  }, [view, marks, run?.id]);
}
