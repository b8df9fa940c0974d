import type { Finding } from '../../trace/analysis/index.ts';
import { SeverityIcon } from '../components/severity-icon.tsx';
import type { Column } from '../components/table-model.ts';

export const findingColumns: Column<Finding>[] = [
  {
    title: 'Finding',
    value: (finding) => finding.title,
    cell: ({ severity, title }) => (
      <span className="named">
        <SeverityIcon severity={severity} />
        <span className="truncate">{title}</span>
      </span>
    ),
  },
  { title: 'Saves', unit: 'us', widthPx: 68, blank: '–', value: (finding) => finding.costUs },
  { title: 'Frees', unit: 'bytes', widthPx: 68, blank: '–', value: (finding) => finding.costBytes },
];
