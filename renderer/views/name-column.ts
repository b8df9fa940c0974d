import type { ReactNode } from 'react';
import { shortName } from '../../trace/format/short-name.ts';
import type { Column } from '../components/table-model.ts';

/** A column of kernels or commands. It filters and copies their full names, and sorts by the short ones on show. */
export function nameColumn<Row>(
  title: string,
  nameOf: (row: Row) => string | null,
  cell: (row: Row) => ReactNode,
): Column<Row> {
  const sortBy = (row: Row): string | null => {
    const name = nameOf(row);
    return name && shortName(name);
  };
  return { title, value: nameOf, sortBy, cell };
}
