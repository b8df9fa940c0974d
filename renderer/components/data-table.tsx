import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, Copy } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import { plural } from '../../trace/format/plural.ts';
import { UNKNOWN } from '../../trace/format/units.ts';
import { Card, type CardProps } from './card.tsx';
import { copyText } from './copy.ts';
import { IconButton } from './icon-button.tsx';
import { listMove } from './list-keys.ts';
import { arrangeRows, type Column, type Sort, tableAsText, units } from './table-model.ts';
import './data-table.css';

const ROW_PX = 24;
/** Where its parent leaves the height to it. The half row shows that there are more. */
const WANTED_ROWS = 5.5;
const ROWS_PER_PAGE_KEY = 10;
const NUMBER_PX = 76;
const LEAST_TEXT_PX = 90;

interface Props<Row> extends Omit<CardProps, 'children'> {
  rows: Row[];
  /** Keep this constant between renders, or the rows are sorted again each time. */
  columns: Column<Row>[];
  /** Identifies a row across live updates. */
  keyOf: (row: Row) => string;
  /** Set this when the selection lives outside the table. */
  selectedKey?: string | null;
  /** A click, or the arrow keys. */
  onSelect?: (row: Row) => void;
  /** Shown when there are no rows. */
  empty?: string;
}

/** A sortable, filterable table that draws only its visible rows. */
export function DataTable<Row>(props: Props<Row>): ReactElement {
  const { rows: allRows, columns, keyOf, selectedKey, onSelect, empty = 'None', actions, ...card } = props;
  const [filter, setFilter] = useState('');
  const [sort, setSort] = useState<Sort | null>(null);
  const [ownKey, setOwnKey] = useState<string | null>(null);
  const rows = useMemo(() => arrangeRows(allRows, columns, filter, sort), [allRows, columns, filter, sort]);
  const currentKey = selectedKey === undefined ? ownKey : selectedKey;
  const current = currentKey === null ? -1 : rows.findIndex((row) => keyOf(row) === currentKey);

  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- no compiler memoises this component
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    scrollMargin: ROW_PX,
    scrollPaddingStart: ROW_PX,
    overscan: 4,
  });
  const items = virtualizer.getVirtualItems();

  // Only when the selection changes: a live run that reorders the rows must not move the table.
  const scrollToCurrent = useEffectEvent(() => {
    if (current >= 0) virtualizer.scrollToIndex(current);
  });
  useEffect(() => scrollToCurrent(), [currentKey]);

  const select = (row: Row): void => {
    setOwnKey(keyOf(row));
    onSelect?.(row);
  };
  const copy = (): void => copyText(tableAsText(rows, columns), plural(rows.length, 'row'));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || rows.length === 0) return;
    if (event.key === 'c' && (event.ctrlKey || event.metaKey)) return copy();
    const wanted = listMove(event.key, current, rows.length, ROWS_PER_PAGE_KEY);
    if (wanted === null) return;
    event.preventDefault();
    select(rows[wanted]);
  };

  const widths = columns.map(({ widthPx, unit }) => widthPx ?? (unit && NUMBER_PX));
  const rowStyle = {
    gridTemplateColumns: widths.map((px) => (px ? `${px}px` : 'minmax(0, 1fr)')).join(' '),
    minWidth: widths.reduce((sum: number, px) => sum + (px ?? LEAST_TEXT_PX), 12),
  };
  const tools = (
    <>
      {actions}
      <input
        className="input table-filter"
        type="search"
        placeholder="Filter"
        aria-label={`Filter ${card.title}`}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <IconButton icon={Copy} label={`Copy ${card.title}`} onClick={copy} />
    </>
  );

  return (
    <Card {...card} actions={tools}>
      <div
        className="table-frame"
        style={{ flexBasis: (Math.min(allRows.length || 1.5, WANTED_ROWS) + 1) * ROW_PX + 6 }}
      >
        <div
          className="table"
          role="grid"
          aria-label={card.title}
          aria-rowcount={rows.length + 1}
          aria-activedescendant={items.some((item) => item.index === current) ? id + current : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
          ref={scroller}
        >
          <div className="table-head" role="row" aria-rowindex={1} style={rowStyle}>
            {columns.map((column) => (
              <HeaderCell key={column.title} column={column} sort={sort} onSort={setSort} />
            ))}
          </div>
          <div
            role="rowgroup"
            style={{ height: rows.length * ROW_PX, paddingTop: (items[0]?.index ?? 0) * ROW_PX }}
          >
            {items.map(({ index }) => (
              <div
                key={index}
                id={id + index}
                className="table-row"
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === current}
                style={rowStyle}
                onClick={() => select(rows[index])}
              >
                {columns.map((column) => (
                  <Cell key={column.title} column={column} row={rows[index]} />
                ))}
              </div>
            ))}
          </div>
        </div>
        {rows.length === 0 && (
          <p className="table-empty muted">{allRows.length === 0 ? empty : 'Nothing matches'}</p>
        )}
      </div>
    </Card>
  );
}

interface HeaderProps<Row> {
  column: Column<Row>;
  sort: Sort | null;
  onSort: (sort: Sort) => void;
}

function HeaderCell<Row>({ column: { title, unit }, sort, onSort }: HeaderProps<Row>): ReactElement {
  const order = sort?.title === title ? (sort.descending ? 'descending' : 'ascending') : undefined;
  const descending = order ? order === 'ascending' : unit !== undefined;
  return (
    <div role="columnheader" aria-sort={order} className={unit && 'number'}>
      <button type="button" onClick={() => onSort({ title, descending })}>
        {title}
        {order && (order === 'descending' ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </div>
  );
}

function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }): ReactElement {
  const value = column.value(row);
  const text = typeof value === 'number' && column.unit ? units[column.unit].format(value) : value;
  return (
    <div
      role="gridcell"
      className={column.unit ? 'number truncate' : 'truncate'}
      title={typeof value === 'string' ? value : undefined}
    >
      {value === null ? (
        <span className="muted">{column.blank ?? UNKNOWN}</span>
      ) : (
        (column.cell?.(row) ?? text)
      )}
    </div>
  );
}
