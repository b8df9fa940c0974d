import { shortName } from '../../../trace/format/short-name.ts';
import type { Frame } from './frame.ts';

const MOST_REMEMBERED = 20_000;
const FEWEST_LETTERS = 3;

const letterWidths = new Map<string, number>();
const shortNames = new Map<string, string>();

/** Text measured before the font arrived was measured in another. */
export function forgetTextWidths(): void {
  letterWidths.clear();
}

function widthOfLetter({ context }: Frame, letter: string): number {
  let width = letterWidths.get(letter);
  if (width === undefined) letterWidths.set(letter, (width = context.measureText(letter).width));
  return width;
}

/** As much of the text as fits, measured letter by letter, since measuring whole labels costs a frame dearly. */
export function fitted(frame: Frame, text: string, room: number): string {
  const roomBeforeEllipsis = room - widthOfLetter(frame, '…');
  let [width, length, cut] = [0, 0, 0];
  for (const letter of text) {
    width += widthOfLetter(frame, letter);
    if (width > room) {
      // A namespace, such as PyTorch's `aten::`, would leave every short label the same.
      const namespace = /^\w+::/.exec(text);
      if (namespace !== null) return fitted(frame, text.slice(namespace[0].length), room);
      return cut < FEWEST_LETTERS ? '' : `${text.slice(0, cut)}…`;
    }
    length += letter.length;
    if (width <= roomBeforeEllipsis) cut = length;
  }
  return text;
}

export function labelOf(name: string): string {
  let label = shortNames.get(name);
  if (label === undefined) {
    if (shortNames.size === MOST_REMEMBERED) shortNames.clear();
    shortNames.set(name, (label = shortName(name)));
  }
  return label;
}
