import type { Finding } from '../../trace/analysis/index.ts';
import { formatBytes, formatDuration } from '../../trace/format/units.ts';
import { reveal, select, setHighlight } from '../state/index.ts';
import { useUi } from './ui-state.ts';

/** Stays the same while a live run's findings are reranked. Two caches can share all but their first event. */
export function findingKey({ rule, title, source, events: [first] }: Finding): string {
  return [rule, title, source, first?.table, first?.row].join('\n');
}

export function formatSaving({ costUs, costBytes }: Finding): string | null {
  if (costUs !== null) return formatDuration(costUs);
  return costBytes === null ? null : formatBytes(costBytes);
}

/** Explains it in the inspector and marks its events on the timeline. */
export function showFinding(finding: Finding): void {
  const { title, events } = finding;
  useUi.setState({ finding: findingKey(finding), showsInspector: true });
  setHighlight(events.length > 0 ? { by: 'events', label: title, events } : null);
  if (events.length > 0) reveal(events[0]);
  select(null);
}
