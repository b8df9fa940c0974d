import { stepThroughMatches } from '../matches.ts';
import {
  clearLatest,
  focusSelection,
  followLink,
  limitToSelection,
  stepAcrossLanes,
  stepAlongLane,
  toggleCriticalPath,
} from '../navigation.ts';
import { setView } from '../viewport.ts';
import { glide, release, stopGliding } from './glide.ts';

export const SEARCH_ID = 'timeline-search';

interface Binding {
  /** Values of `KeyboardEvent.key`, letters in capitals. */
  keys: string[];
  does: string;
  /** Gets the place of the pressed key in `keys`. */
  run: (which: number, event: KeyboardEvent) => void;
  /** Other controls use these keys too, so they work only while the canvas has the focus. */
  needsFocus?: boolean;
  isGlide?: boolean;
}

const sign = (which: number): 1 | -1 => (which === 0 ? -1 : 1);

export const bindings: Binding[] = [
  {
    keys: ['W', 'S'],
    does: 'Zoom in, zoom out',
    isGlide: true,
    run: (which, { code }) => glide('zoom', sign(which), code),
  },
  {
    keys: ['A', 'D'],
    does: 'Pan left, pan right',
    isGlide: true,
    run: (which, { code }) => glide('pan', sign(which), code),
  },
  { keys: ['0'], does: 'Show everything', run: () => setView(null) },
  { keys: ['F'], does: 'Centre the selection; again to zoom to it', run: focusSelection },
  { keys: [',', '.'], does: 'Previous, next event in the lane', run: (which) => stepAlongLane(sign(which)) },
  {
    keys: ['[', ']'],
    does: 'What it waits for, what waits on it',
    run: (which) => followLink(which === 0 ? 'before' : 'after'),
  },
  {
    keys: ['ArrowLeft', 'ArrowRight'],
    does: 'Move along the lane',
    needsFocus: true,
    run: (which) => stepAlongLane(sign(which)),
  },
  {
    keys: ['ArrowUp', 'ArrowDown'],
    does: 'Move to the lane above, below',
    needsFocus: true,
    run: (which) => stepAcrossLanes(sign(which)),
  },
  {
    keys: ['Home', 'End'],
    does: 'First, last event in the lane',
    needsFocus: true,
    run: (which) => stepAlongLane(sign(which) * Infinity),
  },
  {
    keys: ['/'],
    does: 'Search by name, or by #stamp',
    run: () => document.querySelector<HTMLInputElement>(`#${SEARCH_ID}`)?.select(),
  },
  {
    keys: ['Enter'],
    does: 'Next match; with Shift, previous',
    needsFocus: true,
    run: (_, { shiftKey }) => stepThroughMatches(shiftKey ? -1 : 1),
  },
  {
    keys: ['R'],
    does: 'Limit every view to the selected event, or to what is on screen',
    run: limitToSelection,
  },
  { keys: ['C'], does: 'Highlight the critical path', run: toggleCriticalPath },
  { keys: ['Escape'], does: 'Clear the selection, then the range, then the search', run: clearLatest },
];

/** On a layout without Latin letters, the key in the same position stands in. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (key.length > 1) return key;
  return key > '\x7f' && code.startsWith('Key') ? code.slice(3) : key.toUpperCase();
}

function isForSomethingElse(event: KeyboardEvent): boolean {
  // AltGr, which many layouts need for brackets, reports itself as Ctrl and Alt.
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  const typing = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]';
  const isTyping = event.target instanceof Element && event.target.closest(typing) !== null;
  return event.defaultPrevented || hasModifier || isTyping || document.querySelector('dialog[open]') !== null;
}

/** As in Perfetto, the letters work wherever the focus is. Returns a function that unbinds. */
export function bindKeys(canvas: HTMLCanvasElement): () => void {
  const unbind = new AbortController();
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = keyOf(event);
    const binding = bindings.find(({ keys }) => keys.includes(key));
    if (binding === undefined || isForSomethingElse(event)) return;
    if (binding.needsFocus && event.target !== canvas && event.target !== document.body) return;
    event.preventDefault();
    if (!binding.isGlide) stopGliding();
    binding.run(binding.keys.indexOf(key), event);
  };
  addEventListener('keydown', onKeyDown, unbind);
  // macOS sends no keyup for a letter that is let go while Command is down.
  addEventListener('keyup', ({ key, code }) => release(key === 'Meta' ? undefined : code), unbind);
  addEventListener('blur', () => release(), unbind);
  return () => {
    unbind.abort();
    release();
  };
}
