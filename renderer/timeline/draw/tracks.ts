import { nameAt } from '../describe.ts';
import { type LaneBox, RULER_PX, screenTop, type TrackBox } from '../layout.ts';
import { isPlot } from '../places.ts';
import { type Frame, pixelOf } from './frame.ts';
import { fitted, labelOf } from './labels.ts';
import { LanePixels, type WideEvent } from './lane-pixels.ts';
import { pixelColour, pixelColoursOf } from './pixel-colours.ts';
import { drawPlot } from './plot.ts';
import { Strips } from './strips.ts';

const LABELLED_PX = 32;
const LEAST_TEXT_HEIGHT_PX = 14;
const LABEL_INSET_PX = 4;
const PATH_MARK_PX = 3;
/** A barrier that the next follows more closely than this is only a tick, as lines would hide the commands. */
const BARRIER_SPACING_PX = 9;

const pixels = new LanePixels();
const strips = new Strips();

function drawLabels(frame: Frame, box: LaneBox, events: WideEvent[]): void {
  const { context, theme, ratio, trace, index } = frame;
  const { band, lane, top, height } = box;
  for (const { place, first, end } of events) {
    const left = first / ratio + LABEL_INSET_PX;
    const room = end / ratio - left - 1;
    const label = fitted(labelOf(nameAt(trace, { band, lane, place })), room);
    const isDimmed = index.markedBy !== null && lane.marked[place] === 0;
    context.fillStyle = isDimmed ? theme.textMuted : theme.textOnFill;
    context.fillText(label, Math.round(left), top + Math.floor(height / 2));
  }
}

function drawBarrierLines(frame: Frame, { lane, top }: LaneBox, bottom: number): void {
  const { context, theme, view, width } = frame;
  const [first, end] = [lane.firstFrom(view.start), lane.firstFrom(view.end)];
  // Too many to visit in a frame.
  if (end - first > width / BARRIER_SPACING_PX) return;
  context.fillStyle = theme.barrier;
  for (let place = first; place < end; place++) {
    const x = Math.round(pixelOf(frame, lane.start[place])) - 1;
    if (place + 1 < lane.count && pixelOf(frame, lane.start[place + 1]) - x < BARRIER_SPACING_PX) continue;
    context.fillRect(x, top, 1, bottom - top);
    context.fillRect(x - 2, top, 5, 2);
    context.fillRect(x - 1, top + 2, 3, 1);
  }
}

/** Draws the lanes of these tracks that lie between the ruler and the bottom edge. */
export function drawTracks(frame: Frame, tracks: TrackBox[]): void {
  const { context, theme, view, ratio, trace, index } = frame;
  const onTop: (() => void)[] = [];
  for (const track of tracks) {
    const trackTop = screenTop(track);
    context.fillStyle = theme.border;
    context.fillRect(0, trackTop + track.height - 1, frame.width, 1);
    for (const { band, lane, top, height } of track.lanes) {
      const box = { band, lane, top: trackTop + top, height };
      if (box.top >= frame.height || box.top + height <= RULER_PX) continue;
      pixels.clear(view, context.canvas.width, Math.max(1, ratio), LABELLED_PX * ratio);
      pixels.add(lane);
      if (isPlot(band)) {
        drawPlot(frame, pixels, box);
        continue;
      }
      pixels.emboldenLoneEvents();
      const filled = { top: box.top, height: height - 1 };
      const colours = pixelColoursOf(trace, band.kind, theme);
      strips.add(frame, pixels, filled, colours, index.markedBy === null ? 'shown' : 'dimmed');
      if (index.markedBy === 'path' && lane.marked[lane.root] > 0) {
        const underline = { top: box.top + filled.height - PATH_MARK_PX, height: PATH_MARK_PX };
        const colour = pixelColour(theme.critical);
        strips.add(frame, pixels, underline, () => colour, 'hidden');
      }
      const wide = height < LEAST_TEXT_HEIGHT_PX ? [] : pixels.wide;
      onTop.push(() => drawLabels(frame, box, wide));
      if (band.kind === 'barriers')
        onTop.push(() => drawBarrierLines(frame, box, trackTop + track.height - 1));
    }
  }
  strips.flush(frame);
  for (const draw of onTop) draw();
}
