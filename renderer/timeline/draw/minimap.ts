import type { Interval } from '../index/axis.ts';
import { rememberLast } from '../remember-last.ts';
import type { ShownIndex } from '../store.ts';
import { wholeView } from '../viewport.ts';
import { pixelOf, startFrame } from './frame.ts';
import { LanePixels } from './lane-pixels.ts';
import { pixelColoursOf } from './pixel-colours.ts';
import { Strips } from './strips.ts';

export const MINIMAP_PX = 22;

const MOST_LANES = 24;
const INSET_PX = 3;

const pixels = new LanePixels();
const strips = new Strips();
const overview = document.createElement('canvas');

/** The whole trace in two rows, device over host, with the highlighted events standing out. */
function drawOverview(index: ShownIndex, width: number): HTMLCanvasElement {
  const frame = startFrame(overview, { width, height: MINIMAP_PX, index, view: wholeView() });
  const rows = (['commands', 'spans'] as const).flatMap((kind) => {
    const lanes = index.bands.flatMap((band) => (band.kind === kind ? band.lanes : []));
    // Outer spans cover everything. The lanes with the most events show where the work is.
    const telling = lanes.sort((a, b) => b.marked[b.root] - a.marked[a.root] || b.count - a.count);
    const shown = telling.filter((lane) => lane.marked[lane.root] > 0 || lane.count * 50 >= telling[0].count);
    return shown.length === 0 ? [] : [{ kind, lanes: shown.slice(0, MOST_LANES) }];
  });
  const height = (MINIMAP_PX - 2 * INSET_PX) / rows.length;
  for (const [at, { kind, lanes }] of rows.entries()) {
    pixels.clear(frame.view, overview.width, 2 * frame.ratio, Infinity);
    for (const lane of lanes) pixels.add(lane);
    const colours = pixelColoursOf(frame.trace, kind, frame.theme);
    const box = { top: INSET_PX + at * height, height: height - 1 };
    strips.add(frame, pixels, box, colours, index.markedBy === null ? 'shown' : 'dimmed');
  }
  strips.flush(frame);
  return overview;
}

/** Drawn again only when the events or the look change, not as the view moves. */
const overviewOf = rememberLast((index: ShownIndex, width: number, _theme: unknown, _ratio: number) =>
  drawOverview(index, width),
);

export function drawMinimap(
  canvas: HTMLCanvasElement,
  index: ShownIndex,
  width: number,
  view: Interval,
): void {
  const frame = startFrame(canvas, { width, height: MINIMAP_PX, index, view: wholeView() });
  const { context, theme } = frame;
  context.drawImage(overviewOf(index, width, theme, frame.ratio), 0, 0, width, MINIMAP_PX);
  const left = Math.round(Math.min(width - 3, pixelOf(frame, view.start)));
  const right = Math.max(left + 3, Math.round(pixelOf(frame, view.end)));
  context.fillStyle = theme.surface;
  context.globalAlpha = 0.45;
  context.fillRect(0, 0, left, MINIMAP_PX);
  context.fillRect(right, 0, width - right, MINIMAP_PX);
  context.globalAlpha = 1;
  context.fillStyle = theme.accent;
  for (const x of [left, right - 2]) context.fillRect(x, 0, 2, MINIMAP_PX);
  for (const y of [0, MINIMAP_PX - 1]) context.fillRect(left, y, right - left, 1);
}
