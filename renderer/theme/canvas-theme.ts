import { useSyncExternalStore } from 'react';

const variables = [
  'surface',
  'surfaceSunken',
  'border',
  'borderStrong',
  'grid',
  'text',
  'textMuted',
  'textOnFill',
  'accent',
  'range',
  'danger',
  'barrier',
  'critical',
  'avoidable',
  'arrow',
  'transfer',
  'compile',
  'host',
  'wait',
  'annotation',
  'font',
] as const;

/** The theme's CSS variables as plain values, which is what a canvas takes. */
export type CanvasTheme = Readonly<Record<(typeof variables)[number], string>>;

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const themes = new Map<boolean, CanvasTheme>();

/** The same object until the scheme changes. */
export function canvasTheme(): CanvasTheme {
  let theme = themes.get(darkScheme.matches);
  if (theme === undefined) {
    const style = getComputedStyle(document.documentElement);
    const valueOf = (name: string): string =>
      style.getPropertyValue(`--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`).trim();
    theme = Object.fromEntries(variables.map((name) => [name, valueOf(name)])) as CanvasTheme;
    themes.set(darkScheme.matches, theme);
  }
  return theme;
}

/** Returns a function that unsubscribes. */
export function onThemeChange(listener: () => void): () => void {
  darkScheme.addEventListener('change', listener);
  return () => darkScheme.removeEventListener('change', listener);
}

export function useCanvasTheme(): CanvasTheme {
  return useSyncExternalStore(onThemeChange, canvasTheme);
}
