import { ChevronDown, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { formatDuration } from '../../trace/format/units.ts';
import { DataTable } from '../components/data-table.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { KernelName } from '../components/kernel-name.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, setHighlight, setRange, useAnalysis, useView } from '../state/index.ts';
import { canvasTheme } from '../theme/canvas-theme.ts';
import { formatLength, timedName } from './describe.ts';
import { eventColour } from './event-colour.ts';
import { totalsOfArea } from './index-feed.ts';
import type { AreaTotals, NameTotal } from './index/totals.ts';
import { rangeArea } from './navigation.ts';
import { useTimeline } from './store.ts';

type Row = NameTotal & { table: keyof AreaTotals; name: string };

const columns: Column<Row>[] = [
  {
    title: 'Name',
    value: ({ name }) => name,
    cell: ({ name, table, firstRow }) => (
      <KernelName name={name} colour={eventColour(currentTrace(), table, firstRow, canvasTheme())} />
    ),
  },
  { title: 'Where', value: ({ table }) => (table === 'commands' ? 'device' : 'host'), widthPx: 64 },
  { title: 'Count', value: ({ count }) => count, unit: 'count' },
  { title: 'Total', value: ({ timeUs }) => timeUs, unit: 'us' },
];

function summaryOf({ commands, spans }: AreaTotals, countsCommands: boolean): string[] {
  const single = commands.count - commands.passes;
  return [
    ...(countsCommands && (single > 0 || commands.passes === 0) ? [plural(single, 'command')] : []),
    ...(countsCommands && commands.passes > 0 ? [plural(commands.passes, 'pass', 'passes')] : []),
    ...(commands.timeUs === null ? [] : [`${formatDuration(commands.timeUs)} of device work`]),
    ...(spans.count === 0 ? [] : [plural(spans.count, 'span')]),
  ];
}

function ownName(table: keyof AreaTotals, row: number): string {
  const trace = currentTrace();
  return trace.strings[trace[table].name[row]];
}

function rowsOf(totals: AreaTotals): Row[] {
  return (['commands', 'spans'] as const).flatMap((table) =>
    totals[table].byName.map((total) => ({
      ...total,
      table,
      name: table === 'commands' ? timedName(currentTrace(), total.firstRow) : ownName(table, total.firstRow),
    })),
  );
}

function highlight({ table, firstRow }: Row): void {
  const name = ownName(table, firstRow);
  setHighlight(table === 'commands' ? { by: 'name', name } : { by: 'search', text: name });
}

/** The range's length and what it holds, which opens into totals by name. */
export function RangeTotals(): ReactElement | null {
  const range = useView((view) => view.range);
  const axis = useTimeline(({ index }) => index?.axis.kind);
  // Late times can change a live range's totals. The analysis sets a calm pace for asking again.
  const pace = useAnalysis(({ whole }) => whole);
  const [answer, setAnswer] = useState<{ range: unknown; totals: AreaTotals | null } | null>(null);
  const [isOpen, setOpen] = useState(false);

  useEffect(() => {
    const area = rangeArea();
    let isWanted = true;
    if (area !== null) void totalsOfArea(area).then((totals) => isWanted && setAnswer({ range, totals }));
    return () => void (isWanted = false);
  }, [range, axis, pace]);

  if (range === null || axis === undefined) return null;
  const totals = answer?.range === range ? answer.totals : null;
  const length = formatLength(range.axis, range);
  return (
    <span className="chip range-totals" role="group" aria-label="Range">
      <button type="button" aria-expanded={isOpen} title="Totals by name" onClick={() => setOpen(!isOpen)}>
        <span className="truncate">
          {[length, ...(totals ? summaryOf(totals, range.axis === 'time') : [])].join(' · ')}
        </span>
        <ChevronDown />
      </button>
      <IconButton icon={X} label="Clear the range" onClick={() => setRange(null)} />
      {isOpen && (
        <div className="range-table">
          <DataTable
            title="Totals in the range"
            rows={totals ? rowsOf(totals) : []}
            columns={columns}
            keyOf={({ table, firstRow }) => `${table} ${firstRow}`}
            onSelect={highlight}
          />
        </div>
      )}
    </span>
  );
}
