import type { ReactNode } from 'react';
import { formatBytes, formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';

/** How each unit is shown, and how a copied column names its bare numbers. */
export const units = {
  us: { format: formatDuration, suffix: ' (µs)' },
  bytes: { format: formatBytes, suffix: ' (bytes)' },
  count: { format: formatCount, suffix: '' },
  fraction: { format: formatPercent, suffix: ' (fraction)' },
};

export type Unit = keyof typeof units;
export type Value = string | number | null;

export interface Column<Row> {
  title: string;
  /** What is sorted, filtered and copied. Null is unknown. */
  value: (row: Row) => Value;
  /** What is sorted instead, where the cell shows something other than its value. */
  sortBy?: (row: Row) => Value;
  /** Makes it a column of numbers. */
  unit?: Unit;
  /** Shown for null, where that means "does not apply" and not "unknown". */
  blank?: string;
  cell?: (row: Row) => ReactNode;
  /** Numbers get this many pixels. Text shares what is left, unless it asks for a width. */
  widthPx?: number;
}

export interface Sort {
  title: string;
  descending: boolean;
}

const collator = new Intl.Collator('en', { numeric: true });

function compareValues(a: string | number, b: string | number): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`);
}

/** The rows whose text holds every word of the filter, with unknown values last in either direction. */
export function arrangeRows<Row>(
  rows: Row[],
  columns: Column<Row>[],
  filter: string,
  sort: Sort | null,
): Row[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const textColumns = columns.filter((column) => column.unit === undefined);
  const matches = (row: Row): boolean => {
    const text = textColumns
      .map((column) => column.value(row))
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const kept = words.length === 0 ? rows : rows.filter(matches);
  const column = columns.find(({ title }) => title === sort?.title);
  if (column === undefined) return kept;
  const direction = sort?.descending ? -1 : 1;
  const keyOf = column.sortBy ?? column.value;
  return kept
    .map((row) => ({ row, key: keyOf(row) }))
    .sort(({ key: a }, { key: b }) =>
      a === null || b === null ? Number(a === null) - Number(b === null) : direction * compareValues(a, b),
    )
    .map(({ row }) => row);
}

function spreadsheetCell(value: Value): string {
  if (typeof value !== 'string') return value === null ? '' : String(Number(value.toPrecision(12)));
  const line = value.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
  // A spreadsheet would run a formula, and would read on through later cells after an opening quote.
  return /^\s*["=+\-@＝＋－＠]/.test(line) ? `'${line}` : line;
}

/** Tab-separated, with bare numbers, and names that stay text when pasted. */
export function tableAsText<Row>(rows: Row[], columns: Column<Row>[]): string {
  const header = columns.map(({ title, unit }) => title + (unit ? units[unit].suffix : ''));
  const body = rows.map((row) => columns.map((column) => column.value(row)));
  return [header, ...body].map((cells) => cells.map(spreadsheetCell).join('\t')).join('\n');
}
