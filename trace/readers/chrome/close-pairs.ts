import { formatCount } from '../../format/units.ts';
import type { Gathered } from './gathered.ts';
import { Side } from './rows.ts';

/** Asynchronous spans need not end in the order that they began. A longer search could take quadratic time. */
const SEARCH_DEPTH = 64;

/** Gives each begin the duration up to its end. One that never ends keeps an unknown duration. */
export function closePairs({ pairs, held, output }: Gathered): void {
  const { side, name, timeUs, event } = pairs;
  let unopened = 0;
  let unclosed = 0;
  for (const marks of pairs.groups()) {
    const open: number[] = [];
    for (const mark of marks) {
      if (side[mark] === Side.begin) {
        open.push(mark);
      } else if (open.length === 0) {
        unopened++;
      } else {
        const last = open.length - 1;
        let index = last;
        while (index >= 0 && last - index < SEARCH_DEPTH && name[open[index]] !== name[mark]) index--;
        const isNamed = index >= 0 && name[open[index]] === name[mark];
        const begin = isNamed && index < last ? open.splice(index, 1)[0] : open.pop()!;
        held.durationUs[event[begin]] = timeUs[mark] - timeUs[begin];
      }
    }
    unclosed += open.length;
  }
  if (unopened > 0)
    output.lack('times', `End events without a begin are left out (${formatCount(unopened)}).`);
  if (unclosed > 0)
    output.lack('times', `Begin events without an end have no duration (${formatCount(unclosed)}).`);
}
