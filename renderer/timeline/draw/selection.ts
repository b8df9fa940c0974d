import type { EventRef } from '../../../trace/analysis/index.ts';
import { formatLength } from '../describe.ts';
import type { Interval } from '../index/axis.ts';
import { currentLayout, RULER_PX, screenTop } from '../layout.ts';
import { linksOf } from '../links.ts';
import { intervalOfEvent, isPlot, locate } from '../places.ts';
import type { Place } from '../store.ts';
import { drawArrow, type Rectangle } from './arrow.ts';
import { type Frame, pixelOf } from './frame.ts';

const TAG_PX = 15;

function rectangleAt(frame: Frame, { band, lane, place }: Place): Rectangle | null {
  const { tracks, fixedHeight } = currentLayout();
  const track = tracks.find((box) => box.bands.includes(band));
  if (track === undefined || track.isHidden) return null;
  const { top, height } = track.lanes.find((box) => box.lane === lane) ?? track.lanes.at(-1)!;
  const left = Math.round(pixelOf(frame, lane.start[place]));
  const right = Math.max(left + 1, Math.round(pixelOf(frame, lane.end[place])) - 1);
  const y = screenTop(track) + top;
  const isCovered = !track.isFixed && y < RULER_PX + fixedHeight - 1;
  return { left, right, top: y, bottom: y + height - 1, isCovered };
}

function rectangleOf(frame: Frame, event: EventRef): Rectangle | null {
  const found = locate(event);
  return found && rectangleAt(frame, found);
}

function outline({ context }: Frame, box: Rectangle | null, colour: string, width: number): void {
  if (box === null || box.isCovered) return;
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.strokeRect(
    box.left - width / 2,
    box.top - width / 2,
    box.right - box.left + width,
    box.bottom - box.top + width,
  );
}

/** A label on the present fill colour, kept inside the canvas while `middle` is. */
function drawTag({ context, theme, width }: Frame, text: string, middle: number, top: number): void {
  if (middle < 0 || middle > width) return;
  const tagWidth = context.measureText(text).width + 12;
  const left = Math.round(Math.max(0, Math.min(width - tagWidth, middle - tagWidth / 2)));
  context.beginPath();
  context.roundRect(left, top, tagWidth, TAG_PX, 3);
  context.fill();
  context.fillStyle = theme.surface;
  context.fillText(text, left + 6, top + 8);
}

export function drawHover(frame: Frame, hit: Place): void {
  if (!isPlot(hit.band)) outline(frame, rectangleAt(frame, hit), frame.theme.textMuted, 1);
}

/** For an event that has a time but no lane: a cache hit, or a command that the device did not time. */
function drawMoment(frame: Frame, event: EventRef): void {
  const { context, theme, height } = frame;
  const start = intervalOfEvent(event)?.start;
  if (start === undefined) return;
  const x = Math.round(pixelOf(frame, start));
  context.fillStyle = theme.text;
  context.fillRect(x, 0, 1, height);
  if (event.table === 'commands') drawTag(frame, 'enqueued here, not timed', x, height - TAG_PX - 2);
}

export function drawSelection(frame: Frame, selection: EventRef): void {
  const { theme } = frame;
  const found = locate(selection);
  if (found === null) return drawMoment(frame, selection);
  const own = rectangleAt(frame, found);
  if (own === null) return;
  const { before, after } = linksOf(selection);
  for (const link of [...before, ...after]) {
    const other = rectangleOf(frame, link.event);
    if (other === null) continue;
    outline(frame, other, theme.arrow, 1);
    if (before.includes(link)) drawArrow(frame, other, own, link.kind);
    else drawArrow(frame, own, other, link.kind);
  }
  outline(frame, own, theme.text, 2);
}

/** The selected area, with its length on the ruler. */
export function drawArea(frame: Frame, area: Interval): void {
  const { context, theme, width, height, index } = frame;
  const [left, right] = [Math.round(pixelOf(frame, area.start)), Math.round(pixelOf(frame, area.end))];
  if (right < 0 || left > width) return;
  context.fillStyle = theme.range;
  context.fillRect(left, 0, right - left, height);
  context.fillStyle = theme.accent;
  context.fillRect(left, 0, 1, height);
  context.fillRect(right, 0, 1, height);

  drawTag(frame, formatLength(index.axis.kind, area), (Math.max(0, left) + Math.min(width, right)) / 2, 2);
}
