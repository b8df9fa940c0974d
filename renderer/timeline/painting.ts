import { useEffect } from 'react';
import { useAnalysis, useSession, useView } from '../state/index.ts';
import { onThemeChange } from '../theme/canvas-theme.ts';
import { forgetTextWidths } from './draw/labels.ts';
import { useTimeline } from './store.ts';
import { onViewChange } from './viewport.ts';

const painters = new Set<() => void>();
const animations = new Set<(timeMs: number) => boolean>();
let isScheduled = false;

function paint(timeMs: number): void {
  // Animations move the view first, so that this frame shows the move and asks for no second drawing.
  for (const advance of animations) if (!advance(timeMs)) animations.delete(advance);
  isScheduled = false;
  if (animations.size > 0) schedule();
  for (const painter of painters) painter();
}

function schedule(): void {
  if (!isScheduled) requestAnimationFrame(paint);
  isScheduled = true;
}

/** Calls `advance` before each frame is painted, until it returns false. */
export function animate(advance: (timeMs: number) => boolean): void {
  animations.add(advance);
  schedule();
}

/** Calls `painter` at most once a frame, when anything that the timeline shows has changed. */
export function usePainter(painter: () => void): void {
  useEffect(() => {
    painters.add(painter);
    schedule();
    return () => void painters.delete(painter);
  }, [painter]);
}

for (const store of [useTimeline, useView, useAnalysis, useSession]) store.subscribe(schedule);
onViewChange(schedule);
onThemeChange(schedule);
document.fonts.addEventListener('loadingdone', () => {
  forgetTextWidths();
  schedule();
});
