import { bindings } from './input/keys.ts';

export interface Shortcut {
  keys: string[];
  does: string;
}

const keyCaps: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
};

export const timelineShortcuts: Shortcut[] = [
  ...bindings.map(({ keys, does }) => ({ keys: keys.map((key) => keyCaps[key] ?? key), does })),
  { keys: ['Ctrl+wheel'], does: 'Zoom at the pointer' },
  { keys: ['Shift+drag'], does: 'Pan' },
  { keys: ['Drag'], does: 'Select an area, and limit every view to it' },
  { keys: ['Double-click'], does: 'Zoom to an event' },
];
