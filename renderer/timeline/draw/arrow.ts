import type { EventLink } from '../links.ts';
import type { Frame } from './frame.ts';

const HEAD_PX = 6;

export interface Rectangle {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Scrolled under the pinned tracks. */
  isCovered: boolean;
}

export function drawArrow(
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
