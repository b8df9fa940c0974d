import type { ReactElement } from 'react';
import type { CriticalPath } from '../../trace/analysis/index.ts';
import { formatCount, formatDuration } from '../../trace/format/units.ts';
import { DataTable } from '../components/data-table.tsx';
import type { Column } from '../components/table-model.ts';
import { reveal } from '../state/index.ts';
import { CommandName } from './command-name.tsx';
import type { ViewProps } from './with-analysis.tsx';

type PathPart = CriticalPath['byName'][number];

const pathColumns: Column<PathPart>[] = [
  { title: 'Command', value: (part) => part.name, cell: (part) => <CommandName row={part.firstCommand} /> },
  { title: 'Count', unit: 'count', widthPx: 62, value: (part) => part.count },
  { title: 'Time', unit: 'us', value: (part) => part.timeUs },
];

export function CriticalPathTable({ analysis: { criticalPath: path } }: ViewProps): ReactElement | null {
  if (path === null) return null;
  const note = [
    path.lengthUs === null ? `${formatCount(path.count)} commands` : formatDuration(path.lengthUs),
    path.parallelism !== null && `${path.parallelism.toFixed(1)}× parallel`,
  ];
  return (
    <DataTable
      title="Critical path"
      basis="modelled"
      note={note.filter(Boolean).join(' · ')}
      rows={path.byName}
      columns={pathColumns}
      keyOf={(part) => part.name}
      onSelect={(part) => reveal({ table: 'commands', row: part.firstCommand })}
    />
  );
}
