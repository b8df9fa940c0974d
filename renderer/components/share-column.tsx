import { formatPercent } from '../../trace/format/units.ts';
import type { Column } from './table-model.ts';

/** A column of fractions, each drawn as a small bar beside its percentage. */
export function shareColumn<Row>(
  title: string,
  value: (row: Row) => number | null,
  colourOf: (row: Row) => string = () => 'var(--series-1)',
): Column<Row> {
  return {
    title,
    value,
    unit: 'fraction',
    widthPx: 104,
    cell: (row) => (
      <span className="share">
        <span>
          <span style={{ width: `${100 * (value(row) ?? 0)}%`, background: colourOf(row) }} />
        </span>
        <span>{formatPercent(value(row))}</span>
      </span>
    ),
  };
}

export function shareOf(part: number | null, whole: number | null): number | null {
  return part === null || !whole ? null : part / whole;
}
