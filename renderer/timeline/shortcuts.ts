export interface Shortcut {
  keys: string[];
  does: string;
}

export const timelineShortcuts: Shortcut[] = [{ keys: ['W', 'S'], does: 'Zoom in and out' }];
