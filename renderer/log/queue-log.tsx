import { Copy } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { plural } from '../../trace/format/plural.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { copyText } from '../components/copy.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { type Column, tableAsText } from '../components/table-model.ts';
import { useRuns, useTrace, useView } from '../state/index.ts';
import { type LineText, logColumns, textOf } from './line-text.ts';
import { LogLines, type LogSource } from './log-lines.ts';
import { LogList } from './log-list.tsx';
import './log.css';

const MOST_COPIED = 20_000;

const sourceNames: Record<LogSource, string> = { commands: 'Queue', spans: 'Host', cacheEvents: 'Caches' };
const copiedColumns = logColumns.map((title): Column<LineText> => ({
  title,
  value: (text) => text[title] ?? '',
}));

function copyLines(trace: Trace, lines: LogLines): void {
  const length = Math.min(MOST_COPIED, lines.count);
  const texts = Array.from({ length }, (_, index) => textOf(trace, lines.at(index)));
  copyText(
    tableAsText(texts, copiedColumns),
    `${length < lines.count ? 'the first ' : ''}${plural(length, 'line')}`,
  );
}

function RunLog(): ReactElement {
  const trace = useTrace();
  const range = useView((view) => view.range);
  const [choice, setChoice] = useState<LogSource | null>(null);
  const [text, setText] = useState('');
  const sources = (Object.keys(sourceNames) as LogSource[]).filter((table) => trace[table].count > 0);
  const source = choice ?? sources.at(0) ?? 'commands';
  const lines = useMemo(() => new LogLines({ source, text, range }), [source, text, range]);
  const count = useMemo(() => lines.update(trace), [lines, trace]);

  if (sources.length === 0) {
    return (
      <EmptyState title="Nothing logged">
        {trace.lacks.find(({ topic }) => topic === 'kernels')?.message ??
          'Commands appear here, in queue order, once the workload enqueues some.'}
      </EmptyState>
    );
  }
  return (
    <div className="log">
      <div className="view-bar">
        {sources.map((table) => (
          <button
            key={table}
            type="button"
            className="button quiet"
            aria-pressed={table === source}
            onClick={() => setChoice(table)}
          >
            {sourceNames[table]}
          </button>
        ))}
        <span className="spacer" />
        <span className="muted">
          {plural(count, 'line')}
          {range !== null && (range.axis === 'time' || source === 'commands') && ' in the range'}
        </span>
        <input
          className="input"
          type="search"
          placeholder="Filter by name"
          aria-label="Filter the log"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <IconButton icon={Copy} label="Copy the log" onClick={() => copyLines(trace, lines)} />
      </div>
      {count === 0 ? <EmptyState title="Nothing matches" /> : <LogList {...{ trace, lines, count }} />}
    </div>
  );
}

export function QueueLog(): ReactElement {
  return <RunLog key={useRuns(({ current }) => current?.id)} />;
}
