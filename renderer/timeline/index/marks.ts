import type { Trace } from '../../../trace/model/trace.ts';
import type { Highlight } from '../../state/view.ts';
import type { BandTable } from './band.ts';
import type { IsMarked } from './lane-builder.ts';
import { StringTest } from './string-test.ts';

export type Marks = Highlight | { by: 'path'; isOnPath: Uint8Array };

/** Says which of a table's events are marked. Null if none is. */
export type Marker = (trace: Trace, table: BandTable) => IsMarked | null;

function nameMarker(test: StringTest, stamp: number): Marker {
  return (trace, table) => {
    if (table !== 'commands' && table !== 'spans' && table !== 'cacheEvents') return null;
    const names = table === 'cacheEvents' ? trace.cacheEvents.key : trace[table].name;
    const passes = test.over(trace.strings);
    if (table !== 'commands' || Number.isNaN(stamp)) return (row) => passes(names[row]);
    return (row) => trace.commands.stamp[row] === stamp || passes(names[row]);
  };
}

export function markerOf(marks: Marks): Marker {
  switch (marks.by) {
    case 'search':
      return nameMarker(StringTest.containing(marks.text), Number(/^\s*#(\d+)\s*$/.exec(marks.text)?.[1]));
    case 'name':
      return nameMarker(new StringTest((name) => name === marks.name), NaN);
    case 'path':
      return (_, table) => (table === 'commands' ? (row) => marks.isOnPath[row] === 1 : null);
    case 'events':
      return (_, table) => {
        const rows = new Set(marks.events.flatMap((event) => (event.table === table ? [event.row] : [])));
        return (row) => rows.has(row);
      };
  }
}
