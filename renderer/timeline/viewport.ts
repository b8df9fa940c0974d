import { isLive, setFollow, useRuns, useSession, useView } from '../state/index.ts';
import type { AxisKind, Interval } from './index/axis.ts';
import { useTimeline } from './store.ts';

const MARGIN_SHARE = 0.005;
const narrowestOnAxis: Record<AxisKind, number> = { time: 0.01, summed: 0.01, order: 3 };
const followedWidth: Record<AxisKind, number> = { time: 1e6, summed: 1e6, order: 60 };

/** Null until the user moves: then the view is everything, or the newest part of a live run. */
let chosen: Interval | null = null;
let lastShown: Interval = { start: 0, end: 1 };
const listeners = new Set<() => void>();

export function widthOf({ start, end }: Interval): number {
  return end - start;
}

function axisKind(): AxisKind {
  return useTimeline.getState().index?.axis.kind ?? 'time';
}

function extent(): Interval {
  return useTimeline.getState().index?.axis.extent ?? { start: 0, end: 0 };
}

/** Far from zero, doubles are sparse, and a view must still hold a few dozen of them. */
function narrowest(): number {
  const { start, end } = extent();
  return Math.max(narrowestOnAxis[axisKind()], Math.max(-start, end) * 32 * Number.EPSILON);
}

/** Everything, with a little room at each end. */
export function wholeView(): Interval {
  const { start, end } = extent();
  const margin = Math.max((end - start) * MARGIN_SHARE, (narrowest() - (end - start)) / 2);
  return { start: start - margin, end: end + margin };
}

function isRunLive(): boolean {
  return isLive(useSession.getState().session?.current);
}

function clamped(view: Interval): Interval {
  const whole = wholeView();
  const width = Math.min(widthOf(whole), Math.max(narrowest(), widthOf(view)));
  const start = Math.max(whole.start, Math.min(whole.end - width, (view.start + view.end - width) / 2));
  return { start, end: start + width };
}

/** The part of the axis that is on screen. */
export function currentView(): Interval {
  if (isRunLive() && useView.getState().follow) {
    const width = chosen === null ? followedWidth[axisKind()] : widthOf(chosen);
    const end = extent().end + width * MARGIN_SHARE;
    lastShown = clamped({ start: end - width, end });
  } else {
    lastShown = chosen === null ? wholeView() : clamped(chosen);
  }
  return lastShown;
}

/** Null shows everything. Any move by the user ends live follow. */
export function setView(view: Interval | null): void {
  if (useView.getState().follow) setFollow(false);
  chosen = view && clamped(view);
  for (const listener of listeners) listener();
}

/** Keeps the point that is `anchor` of the way across in place. A factor above one zooms out. */
export function zoomBy(factor: number, anchor: number): void {
  const view = currentView();
  const width = Math.max(narrowest(), Math.min(widthOf(wholeView()), widthOf(view) * factor));
  const start = view.start + (widthOf(view) - width) * anchor;
  setView({ start, end: start + width });
}

export function panBy(widths: number): void {
  const view = currentView();
  const shift = widthOf(view) * widths;
  setView({ start: view.start + shift, end: view.end + shift });
}

export function centreOn(x: number, width = widthOf(currentView())): void {
  setView({ start: x - width / 2, end: x + width / 2 });
}

export function onViewChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

useView.subscribe(({ follow }, before) => {
  if (before.follow && !follow && isRunLive()) chosen = lastShown;
});
useTimeline.subscribe(({ index }, before) => {
  if (index?.axis.kind !== before.index?.axis.kind) chosen = null;
});
useRuns.subscribe(({ current }, before) => {
  if (current?.id !== before.current?.id) chosen = null;
});
