import { type CSSProperties, type KeyboardEvent, type ReactElement, useMemo, useState } from 'react';
import type { EventRef } from '../../trace/analysis/index.ts';
import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { Swatch } from '../components/kernel-name.tsx';
import { isLive, reveal, setFollow, useSession, useView } from '../state/index.ts';
import { useCanvasTheme } from '../theme/canvas-theme.ts';
import { eventColour } from '../timeline/event-colour.ts';
import { listMove } from '../components/list-keys.ts';
import { formatLogTime, logColumns, textOf } from './line-text.ts';
import { LINE_PX, LineWindow } from './line-window.tsx';
import type { Line, LogLines } from './log-lines.ts';

interface LineProps {
  trace: Trace;
  line: Line;
  index: number;
  count: number;
  isCurrent: boolean;
  onChoose: () => void;
}

function LogLine({ trace, line, index, count, isCurrent, onChoose }: LineProps): ReactElement {
  const theme = useCanvasTheme();
  const text = textOf(trace, line);
  const { table, row } = line;
  const colour = table === 'commands' || table === 'spans' ? eventColour(trace, table, row, theme) : 'none';
  return (
    <div
      id={`log-line-${index}`}
      className={`log-line ${table}${text.barrier ? ' after-barrier' : ''}`}
      role="option"
      aria-selected={isCurrent}
      aria-posinset={index + 1}
      aria-setsize={count}
      style={{ height: LINE_PX }}
      onClick={() => getSelection()?.isCollapsed !== false && onChoose()}
    >
      {logColumns.map((column) => (
        <span
          key={column}
          className={`${column} truncate`}
          title={column === 'details' || column === 'name' ? text[column] : undefined}
        >
          {column === 'name' && <Swatch colour={colour} />}
          {text[column]}{' '}
        </span>
      ))}
    </div>
  );
}

function Heading(): ReactElement {
  return (
    <div className="log-line log-heading" style={{ height: LINE_PX }} aria-hidden>
      {logColumns.map((column) => (
        <span key={column} className={`${column} truncate`}>
          {column}
        </span>
      ))}
    </div>
  );
}

function timeLetters({ bounds }: Trace): number {
  return bounds === null
    ? 0
    : Math.max(...[bounds.startUs, bounds.endUs].map((timeUs) => formatLogTime(timeUs).length + 1));
}

function eventOf({ syncs }: Trace, line: Line): EventRef | null {
  if (line.table !== 'syncs') return line;
  return syncs.span[line.row] === NO_ROW ? null : { table: 'spans', row: syncs.span[line.row] };
}

interface Position {
  lines: LogLines | null;
  selection: EventRef | null;
  firstLine: number;
  /** The line of the selection, or of the flush or wait that the keys have reached. */
  current: number;
}

interface ListProps {
  trace: Trace;
  lines: LogLines;
  count: number;
}

export function LogList({ trace, lines, count }: ListProps): ReactElement {
  const selection = useView((view) => view.selection);
  const live = useSession(({ session }) => isLive(session?.current));
  const isFollowing = useView(({ follow }) => follow) && live;
  const [room, setRoom] = useState(16);
  const [moved, setMoved] = useState<Position>({ lines: null, selection: null, firstLine: 0, current: -1 });
  const selectedLine = useMemo(
    () => (selection === null ? -1 : lines.indexOf(selection)),
    [lines, selection],
  );

  const lastFirstLine = Math.max(0, count - room);
  const isStale = moved.lines !== lines || moved.selection !== selection;
  const current = isStale ? selectedLine : moved.current;
  let firstLine = isFollowing ? lastFirstLine : moved.lines === lines ? moved.firstLine : 0;
  if (isStale && current >= 0 && (current < firstLine || current >= firstLine + room))
    firstLine = current - (room >> 1);
  firstLine = Math.max(0, Math.min(lastFirstLine, firstLine));
  if (isStale || firstLine !== moved.firstLine) setMoved({ lines, selection, firstLine, current });

  const scrollTo = (line: number): void => {
    if (isFollowing && line < lastFirstLine) setFollow(false);
    setMoved({ ...moved, firstLine: line });
  };
  const choose = (index: number): void => {
    const event = eventOf(trace, lines.at(index));
    if (event === null) setFollow(false);
    else reveal(event);
    const inView = Math.min(index, Math.max(firstLine, index - room + 1));
    setMoved({ lines, selection: event ?? selection, firstLine: inView, current: index });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = listMove(event.key, current < 0 ? firstLine - 1 : current, count, room);
    if (to === null) return;
    event.preventDefault();
    choose(to);
  };

  const shown = Array.from(
    { length: Math.min(room + 1, count - firstLine) },
    (_, index) => firstLine + index,
  );
  return (
    <LineWindow
      className="log-list"
      style={{ '--time-width': `${timeLetters(trace)}ch` } as CSSProperties}
      heading={<Heading />}
      role="listbox"
      aria-label="Log"
      aria-activedescendant={shown.includes(current) ? `log-line-${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScrollTo={scrollTo}
      onRoom={setRoom}
      {...{ firstLine, lastFirstLine }}
    >
      {shown.map((index) => (
        <LogLine
          key={index - firstLine}
          {...{ trace, index, count }}
          line={lines.at(index)}
          isCurrent={index === current}
          onChoose={() => choose(index)}
        />
      ))}
    </LineWindow>
  );
}
