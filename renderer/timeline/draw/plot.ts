import { formatSample } from '../describe.ts';
import type { LaneBox } from '../layout.ts';
import type { Frame } from './frame.ts';
import { type LanePixels, NO_EVENT } from './lane-pixels.ts';

/** A counter as steps. A pixel with several samples shows the highest, so that no peak is lost. */
export function drawPlot(frame: Frame, pixels: LanePixels, { band, lane, top, height }: LaneBox): void {
  const { context, theme, view, ratio, trace, index } = frame;
  const highest = Math.max(0, lane.weight[lane.root]);
  const lowest = Math.min(0, band.lowestWeight);
  const yOf = (value: number): number =>
    top + 1 + Math.round(((highest - value) / (highest - lowest || 1)) * (height - 2));
  const unitsPerPixel = (view.end - view.start) / pixels.width;
  const valueBefore = (pixel: number): number => {
    const place = lane.firstFrom(view.start + pixel * unitsPerPixel) - 1;
    return place < 0 ? NaN : lane.weight[place];
  };

  const end = Math.min(pixels.width, Math.ceil((index.axis.extent.end - view.start) / unitsPerPixel) + 1);
  const steps: { first: number; y: number }[] = [];
  for (let pixel = 0; pixel < end; pixel++) {
    const hasSample = pixels.row[pixel] !== NO_EVENT;
    if (!hasSample && pixel > 0 && pixels.row[pixel - 1] === NO_EVENT) continue;
    const y = yOf(hasSample ? pixels.weight[pixel] : valueBefore(pixel));
    if (y !== steps.at(-1)?.y) steps.push({ first: pixel, y });
  }

  const zero = yOf(0) + 1;
  context.fillStyle = theme.accent;
  for (const opacity of [0.22, 1]) {
    context.globalAlpha = opacity;
    for (const [at, { first, y }] of steps.entries()) {
      const width = ((steps[at + 1]?.first ?? end) - first) / ratio;
      context.fillRect(first / ratio, y, width, opacity === 1 ? 1 : zero - y);
    }
  }

  const label = `peak ${formatSample(trace, { band, lane, place: lane.root })}`;
  context.fillStyle = theme.surface;
  context.globalAlpha = 0.8;
  context.fillRect(2, top + 2, context.measureText(label).width + 6, 13);
  context.globalAlpha = 1;
  context.fillStyle = theme.textMuted;
  context.fillText(label, 5, top + 9);
}
