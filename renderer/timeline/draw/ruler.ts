import { formatPosition } from '../describe.ts';
import { RULER_PX } from '../layout.ts';
import { widthOf } from '../viewport.ts';
import { type Frame, pixelOf } from './frame.ts';

const LEAST_TICK_PX = 96;
const LABEL_GAP_PX = 24;

/** The smallest of 1, 2 and 5 times a power of ten that keeps ticks this far apart. */
function stepFor({ view, width, index }: Frame, tickPx: number): number {
  const least = Math.max((widthOf(view) * tickPx) / width, index.axis.kind === 'order' ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].find((factor) => factor * power >= least)! * power;
}

function labelAt({ view, index: { axis }, trace }: Frame, x: number, step: number): string {
  if (axis.kind !== 'order') return formatPosition(axis.kind, x, step, Math.max(-view.start, view.end));
  // In queue order, a command goes by its stamp, as it does in every other view.
  return x >= 0 && x < axis.commandCount ? `#${trace.commands.stamp[x]}` : '';
}

function ticksOf(frame: Frame): { x: number; label: string }[] {
  const { context, view } = frame;
  // Far into a long trace, a label needs many digits to tell close ticks apart.
  const longest = labelAt(frame, Math.floor(view.end), stepFor(frame, LEAST_TICK_PX));
  const step = stepFor(frame, Math.max(LEAST_TICK_PX, context.measureText(longest).width + LABEL_GAP_PX));
  const first = Math.ceil(view.start / step);
  return Array.from({ length: Math.floor(view.end / step) - first + 1 }, (_, tick) => {
    const x = (first + tick) * step;
    return { x, label: labelAt(frame, x, step) };
  });
}

/** The ruler, and its grid lines down the canvas. */
export function drawRuler(frame: Frame): void {
  const { context, theme, width, height } = frame;
  context.fillStyle = theme.surfaceSunken;
  context.fillRect(0, 0, width, RULER_PX);
  context.fillStyle = theme.border;
  context.fillRect(0, RULER_PX - 1, width, 1);
  for (const tick of ticksOf(frame)) {
    const x = Math.round(pixelOf(frame, tick.x));
    context.fillStyle = theme.grid;
    context.fillRect(x, RULER_PX, 1, height);
    context.fillStyle = theme.borderStrong;
    context.fillRect(x, 5, 1, RULER_PX - 5);
    context.fillStyle = theme.textMuted;
    context.fillText(tick.label, x + 5, RULER_PX / 2 + 0.5);
  }
}
