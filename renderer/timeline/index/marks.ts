import { countUpTo } from '../../../trace/analysis/math/rows.ts';
import type { Trace } from '../../../trace/model/trace.ts';
import type { Highlight } from '../../state/view.ts';
import type { BandTable } from './band.ts';
import type { IsMarked } from './lane-builder.ts';
import { StringTest } from './string-test.ts';

export type Marks = Highlight | { by: 'path'; isOnPath: Uint8Array };

/** Says which of a table's events are marked. Null if none is. */
export type Marker = (trace: Trace, table: BandTable) => IsMarked | null;

/** The command that a text such as `#120` names. A stamp that a barrier took leads to the command after it. */
export function stampedRow({ commands }: Trace, text: string): number | null {
  const digits = /^\s*#(\d+)\s*$/.exec(text)?.[1];
  if (digits === undefined) return null;
  const row = countUpTo(commands.stamp.subarray(0, commands.count), Number(digits) - 1);
  return row < commands.count ? row : null;
}

/** Matches part of a name or of a cache's key, or a stamp. */
function searchMarker(text: string): Marker {
  const test = new StringTest(text);
  return (trace, table) => {
    if (table !== 'commands' && table !== 'spans' && table !== 'cacheEvents') return null;
    const names = table === 'cacheEvents' ? trace.cacheEvents.key : trace[table].name;
    const passes = test.over(trace.strings);
    const stamped = table === 'commands' ? stampedRow(trace, text) : null;
    return (row) => row === stamped || passes(names[row]);
  };
}

export function markerOf(marks: Marks): Marker {
  switch (marks.by) {
    case 'search':
      return searchMarker(marks.text);
    case 'name':
      return ({ commands, strings }, table) =>
        table === 'commands' ? (row) => strings[commands.name[row]] === marks.name : null;
    case 'path':
      return (_, table) => (table === 'commands' ? (row) => marks.isOnPath[row] === 1 : null);
    case 'events':
      return (_, table) => {
        const rows = new Set(marks.events.flatMap((event) => (event.table === table ? [event.row] : [])));
        return (row) => rows.has(row);
      };
  }
}
