import type { Trace } from '../../../trace/model/trace.ts';
import type { Highlight } from '../../state/view.ts';
import type { BandTable } from './band.ts';
import type { IsMarked } from './lane-builder.ts';
import { withRoom } from './with-room.ts';

export type Marks = Highlight | { by: 'path'; isOnPath: Uint8Array };

const UNTESTED = 0;
const MATCHES = 1;
const DIFFERS = 2;

/** Decides which events a highlight means. Each distinct name is tested once. */
export class Marker {
  private readonly marks: Marks;
  private verdicts = new Uint8Array(0);

  constructor(marks: Marks) {
    this.marks = marks;
  }

  /** Null if nothing in the table is marked. */
  testFor(trace: Trace, table: BandTable): IsMarked | null {
    const { marks } = this;
    if (marks.by === 'path') return table === 'commands' ? (row) => marks.isOnPath[row] === 1 : null;
    if (marks.by === 'events') {
      const rows = new Set(marks.events.flatMap((event) => (event.table === table ? [event.row] : [])));
      return (row) => rows.has(row);
    }
    if (table !== 'commands' && table !== 'spans' && table !== 'cacheEvents') return null;
    const names = table === 'cacheEvents' ? trace.cacheEvents.key : trace[table].name;
    if (marks.by === 'name') return this.nameTest(trace, names, (name) => name === marks.name);

    const text = marks.text.trim().toLowerCase();
    const hasText = this.nameTest(trace, names, (name) => name.toLowerCase().includes(text));
    if (table !== 'commands' || !/^#\d+$/.test(text)) return hasText;
    const stamp = Number(text.slice(1));
    return (row) => trace.commands.stamp[row] === stamp || hasText(row);
  }

  private nameTest({ strings }: Trace, names: Uint32Array, matches: (name: string) => boolean): IsMarked {
    const verdicts = (this.verdicts = withRoom(this.verdicts, strings.length));
    return (row) => {
      const name = names[row];
      if (verdicts[name] === UNTESTED) verdicts[name] = matches(strings[name]) ? MATCHES : DIFFERS;
      return verdicts[name] === MATCHES;
    };
  }
}
