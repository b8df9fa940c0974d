import type { EventRef } from '../../../trace/analysis/index.ts';
import { formatLength } from '../describe.ts';
import type { Interval } from '../index/axis.ts';
import { currentLayout, RULER_PX, screenTop } from '../layout.ts';
import { type EventLink, linksOf } from '../links.ts';
import { intervalOfEvent, isPlot, locate } from '../places.ts';
import type { Place } from '../store.ts';
import { type Frame, pixelOf } from './frame.ts';

const HEAD_PX = 6;

interface Rectangle {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Scrolled under the pinned tracks. */
  isCovered: boolean;
}

function rectangleAt(frame: Frame, { band, lane, place }: Place): Rectangle | null {
  const { tracks, fixedHeight } = currentLayout();
  const track = tracks.find((box) => box.bands.includes(band));
  if (track === undefined) return null;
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

function drawArrow(
  { context, theme, width }: Frame,
  from: Rectangle,
  to: Rectangle,
  kind: EventLink['kind'],
): void {
  if (from.isCovered && to.isCovered) return;
  // Neighbours touch, so an arrow runs between points a little inside each.
  const inset = (box: Rectangle): number => Math.min(10, (box.right - box.left) / 2);
  const startX =
    kind === 'host'
      ? Math.min(from.right - inset(from), Math.max(from.left, to.left))
      : from.right - inset(from);
  const endX =
    kind === 'host' && to.left < from.right
      ? Math.max(to.left + inset(to), Math.min(to.right - inset(to), from.right))
      : to.left + inset(to);
  const goesDown = to.top > from.top;
  const isLevel = to.top === from.top;
  const [startY, endY] = [goesDown || isLevel ? from.bottom : from.top, goesDown ? to.top : to.bottom];
  const bend = isLevel
    ? 12 + Math.min(22, (Math.abs(endX - startX) / width) * 80)
    : Math.max(10, Math.abs(endY - startY) / 2);
  const [leaves, arrives] = [goesDown || isLevel ? 1 : -1, goesDown ? -1 : 1];

  const path = new Path2D();
  path.moveTo(startX, startY);
  path.bezierCurveTo(
    startX,
    startY + leaves * bend,
    endX,
    endY + arrives * (bend + HEAD_PX / 2),
    endX,
    endY + arrives * HEAD_PX,
  );
  const colour = { dependency: theme.arrow, avoidable: theme.avoidable, host: theme.accent }[kind];
  // A rim in the background's colour keeps it readable over busy lanes.
  context.strokeStyle = theme.surface;
  context.lineWidth = 3;
  context.stroke(path);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = 1.3;
  context.setLineDash(kind === 'avoidable' ? [4, 3] : []);
  context.stroke(path);
  context.setLineDash([]);
  context.beginPath();
  context.moveTo(endX, endY);
  context.lineTo(endX - HEAD_PX / 1.7, endY + arrives * HEAD_PX);
  context.lineTo(endX + HEAD_PX / 1.7, endY + arrives * HEAD_PX);
  context.fill();
}

export function drawHover(frame: Frame, hit: Place): void {
  if (!isPlot(hit.band)) outline(frame, rectangleAt(frame, hit), frame.theme.textMuted, 1);
}

export function drawSelection(frame: Frame, selection: EventRef): void {
  const { context, theme, height } = frame;
  const own = rectangleOf(frame, selection);
  if (own === null) {
    // A cache hit has a time, but no lane.
    const start = intervalOfEvent(selection)?.start;
    context.fillStyle = theme.text;
    if (start !== undefined) context.fillRect(Math.round(pixelOf(frame, start)), 0, 1, height);
    return;
  }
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

  const label = formatLength(index.axis.kind, area);
  const labelWidth = context.measureText(label).width + 12;
  const middle = (Math.max(0, left) + Math.min(width, right)) / 2;
  const labelLeft = Math.round(Math.max(0, Math.min(width - labelWidth, middle - labelWidth / 2)));
  context.beginPath();
  context.roundRect(labelLeft, 2, labelWidth, RULER_PX - 5, 3);
  context.fill();
  context.fillStyle = theme.surface;
  context.fillText(label, labelLeft + 6, RULER_PX / 2);
}
