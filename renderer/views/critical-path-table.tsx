import type { ReactElement } from 'react';
import type { CriticalPath } from '../../trace/analysis/index.ts';
import { plural } from '../../trace/format/plural.ts';
import { formatDuration } from '../../trace/format/units.ts';
import { DataTable } from '../components/data-table.tsx';
import type { Column } from '../components/table-model.ts';
import { reveal } from '../state/index.ts';
import { CommandName } from './command-name.tsx';
import { nameColumn } from './name-column.ts';
import type { ViewProps } from './with-analysis.tsx';

type PathPart = CriticalPath['byName'][number];

const pathColumns: Column<PathPart>[] = [
  nameColumn(
    'Command',
    (part) => part.name,
    (part) => <CommandName row={part.firstCommand} />,
  ),
  { title: 'Count', unit: 'count', widthPx: 62, value: (part) => part.count },
  { title: 'Time', unit: 'us', value: (part) => part.timeUs },
];

/** Says how much of the path the rows account for, since the rest is the host's. */
function lengthOf({ lengthUs, deviceUs, count }: CriticalPath): string {
  if (lengthUs === null) return plural(count, 'command');
  return `${formatDuration(lengthUs)}, with ${formatDuration(deviceUs)} in commands`;
}

export function CriticalPathTable({ analysis: { criticalPath: path } }: ViewProps): ReactElement | null {
  if (path === null) return null;
  return (
    <DataTable
      title="Critical path"
      basis="modelled"
      note={lengthOf(path)}
      rows={path.byName}
      columns={pathColumns}
      keyOf={(part) => part.name}
      onSelect={(part) => reveal({ table: 'commands', row: part.firstCommand })}
    />
  );
}
