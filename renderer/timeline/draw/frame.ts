import type { Trace } from '../../../trace/model/trace.ts';
import { currentTrace } from '../../state/index.ts';
import { type CanvasTheme, canvasTheme } from '../../theme/canvas-theme.ts';
import type { Interval } from '../index/axis.ts';
import type { ShownIndex } from '../store.ts';
import { labelFont } from './labels.ts';

/** What one drawing of a canvas needs. Sizes are CSS pixels, which the context is scaled to. */
export interface Frame {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** Device pixels for each CSS pixel. */
  ratio: number;
  theme: CanvasTheme;
  trace: Trace;
  index: ShownIndex;
  view: Interval;
}

/** Sizes and clears the canvas. */
export function startFrame(
  canvas: HTMLCanvasElement,
  shown: Pick<Frame, 'width' | 'height' | 'index' | 'view'>,
): Frame {
  const ratio = devicePixelRatio;
  const [width, height] = [Math.round(shown.width * ratio), Math.round(shown.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  const theme = canvasTheme();
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.fillStyle = theme.surface;
  context.fillRect(0, 0, shown.width + 1, shown.height + 1);
  context.imageSmoothingEnabled = false;
  context.font = labelFont();
  context.textBaseline = 'middle';
  return { ...shown, context, ratio, theme, trace: currentTrace() };
}

/** Far-off points are pulled in, as a canvas loses precision on them. */
export function pixelOf({ view, width }: Frame, x: number): number {
  return Math.max(-2 * width, Math.min(3 * width, ((x - view.start) / (view.end - view.start)) * width));
}

export function clipped({ context, width }: Frame, top: number, bottom: number, draw: () => void): void {
  context.save();
  context.beginPath();
  context.rect(0, top, width, bottom - top);
  context.clip();
  draw();
  context.restore();
}
