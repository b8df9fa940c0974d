import { shortName } from '../../../trace/format/short-name.ts';
import { canvasTheme } from '../../theme/canvas-theme.ts';

const MOST_REMEMBERED = 20_000;
const FEWEST_LETTERS = 3;

const measurer = new OffscreenCanvas(1, 1).getContext('2d')!;
const letterWidths = new Map<string, number>();
const shortNames = new Map<string, string>();

export function labelFont(): string {
  return `11px ${canvasTheme().font}`;
}

/** Text measured before the font arrived was measured in another. */
export function forgetTextWidths(): void {
  letterWidths.clear();
}

function widthOfLetter(letter: string): number {
  let width = letterWidths.get(letter);
  if (width === undefined) {
    measurer.font = labelFont();
    letterWidths.set(letter, (width = measurer.measureText(letter).width));
  }
  return width;
}

/** As much of the text as fits, measured letter by letter, since measuring whole labels costs a frame dearly. */
export function fitted(text: string, room: number): string {
  const roomBeforeEllipsis = room - widthOfLetter('…');
  let [width, length, cut] = [0, 0, 0];
  for (const letter of text) {
    width += widthOfLetter(letter);
    if (width > room) {
      // A namespace, such as PyTorch's `aten::`, would leave every short label the same.
      const namespace = /^\w+::/.exec(text);
      if (namespace !== null) return fitted(text.slice(namespace[0].length), room);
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
