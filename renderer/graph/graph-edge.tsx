import type { ReactElement } from 'react';
import { linkOf } from '../../trace/analysis/graph/links.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { fitted } from '../timeline/draw/labels.ts';
import { words } from '../views/wording.ts';
import { BEND_PX, LABEL_PX, NODE, type PlacedEdge } from './picture.ts';

const ARROW_PX = 5;

/** Out of one node's side, level at the edge's own height, and into the other's side. */
function pathOf({ from, to, y }: PlacedEdge): string {
  const [left, right] = [from.x + NODE.width / 2, to.x - NODE.width / 2];
  const bend = (startX: number, startY: number, endX: number, endY: number): string =>
    `C${(startX + endX) / 2} ${startY} ${(startX + endX) / 2} ${endY} ${endX} ${endY}`;
  const levelEnd = right - BEND_PX;
  return `M${left} ${from.y}${bend(left, from.y, left + BEND_PX, y)}H${levelEnd}${bend(levelEnd, y, right - ARROW_PX, to.y)}`;
}

interface EdgeProps {
  trace: Trace;
  placed: PlacedEdge;
  selected: number | null;
}

export function GraphEdge({ trace, placed, selected }: EdgeProps): ReactElement {
  const { edge, from, to, y } = placed;
  const { resource, reason, avoidable } = linkOf(trace, edge, 'from');
  const why = avoidable === 'no' ? null : words(avoidable);
  const title = `${words(reason)}${resource === null ? '' : ` on ${resource}`}${why ? `, avoidable: ${why}` : ''}`;
  const kind = why ? 'avoidable' : from.row === selected || to.row === selected ? 'selected' : 'plain';
  const labelX = to.x - NODE.width / 2 - BEND_PX - LABEL_PX / 2;
  return (
    <g className={`graph-edge ${kind}`}>
      <title>{title}</title>
      <path d={pathOf(placed)} markerEnd={`url(#graph-arrow-${kind})`} />
      {resource !== null && (
        <text className="resource" x={labelX} y={y - 4}>
          {fitted(resource, LABEL_PX)}
        </text>
      )}
      <text x={labelX} y={y + 10}>
        {why ?? words(reason)}
      </text>
    </g>
  );
}
