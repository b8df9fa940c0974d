import type { ShownIndex } from '../store.ts';
import { wholeView } from '../viewport.ts';
import { startFrame } from './frame.ts';
import { LanePixels } from './lane-pixels.ts';
import { pixelColoursOf } from './pixel-colours.ts';
import { Strips } from './strips.ts';

export const OVERVIEW_PX = 22;

const MOST_LANES = 24;
const INSET_PX = 3;

const pixels = new LanePixels();
const strips = new Strips();

/** The whole trace in two rows, device over host, with the highlighted events standing out. */
export function drawOverview(canvas: HTMLCanvasElement, index: ShownIndex, width: number): void {
  const frame = startFrame(canvas, { width, height: OVERVIEW_PX, index, view: wholeView() });
  const rows = (['commands', 'spans'] as const).flatMap((kind) => {
    const lanes = index.bands.flatMap((band) => (band.kind === kind ? band.lanes : []));
    // Outer spans cover everything. The lanes with the most events show where the work is.
    const telling = lanes.sort((a, b) => b.marked[b.root] - a.marked[a.root] || b.count - a.count);
    const shown = telling.filter((lane) => lane.marked[lane.root] > 0 || lane.count * 50 >= telling[0].count);
    return shown.length === 0 ? [] : [{ kind, lanes: shown.slice(0, MOST_LANES) }];
  });
  const height = (OVERVIEW_PX - 2 * INSET_PX) / rows.length;
  for (const [at, { kind, lanes }] of rows.entries()) {
    pixels.clear(frame.view, canvas.width, 2 * frame.ratio, Infinity);
    for (const lane of lanes) pixels.add(lane);
    const colours = pixelColoursOf(frame.trace, kind, frame.theme);
    const box = { top: INSET_PX + at * height, height: height - 1 };
    strips.add(frame, pixels, box, colours, index.markedBy === null ? 'shown' : 'dimmed');
  }
  strips.flush(frame);
}
