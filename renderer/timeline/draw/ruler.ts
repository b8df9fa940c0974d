import { formatPosition } from '../describe.ts';
import { RULER_PX } from '../layout.ts';
import { type Frame, pixelOf } from './frame.ts';

const LEAST_TICK_PX = 96;

function ticksOf({ view, width, index }: Frame): { step: number; ticks: number[] } {
  const least = Math.max(
    ((view.end - view.start) * LEAST_TICK_PX) / width,
    index.axis.kind === 'order' ? 1 : 0,
  );
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= least)! * power;
  const first = Math.ceil(view.start / step);
  const length = Math.floor(view.end / step) - first + 1;
  return { step, ticks: Array.from({ length }, (_, tick) => (first + tick) * step + 0) };
}

/** The ruler, and its grid lines down the canvas. */
export function drawRuler(frame: Frame): void {
  const { context, theme, width, height, view, index } = frame;
  const { step, ticks } = ticksOf(frame);
  const largest = Math.max(-view.start, view.end);
  // In queue order, a command goes by its stamp, as it does in every other view.
  const labelAt = (x: number): string => {
    if (index.axis.kind !== 'order') return formatPosition(index.axis.kind, x, step, largest);
    return x >= 0 && x < index.axis.commandCount ? `#${frame.trace.commands.stamp[x]}` : '';
  };
  context.fillStyle = theme.surfaceSunken;
  context.fillRect(0, 0, width, RULER_PX);
  context.fillStyle = theme.border;
  context.fillRect(0, RULER_PX - 1, width, 1);
  for (const tick of ticks) {
    const x = Math.round(pixelOf(frame, tick));
    context.fillStyle = theme.grid;
    context.fillRect(x, RULER_PX, 1, height);
    context.fillStyle = theme.borderStrong;
    context.fillRect(x, 5, 1, RULER_PX - 5);
    context.fillStyle = theme.textMuted;
    context.fillText(labelAt(tick), x + 5, RULER_PX / 2 + 0.5);
  }
}
