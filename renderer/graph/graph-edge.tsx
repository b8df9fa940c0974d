import type { Point } from '@dagrejs/dagre';
import type { ReactElement } from 'react';
import { linkOf } from '../../trace/analysis/graph/links.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { fitted } from '../timeline/draw/labels.ts';
import { words } from '../views/wording.ts';
import { LABEL, NODE, type PlacedCommand, type PlacedEdge } from './picture.ts';

/** From the side of one node to the side of the next, level at every point on the way. */
function pathThrough(from: Point, via: Point[], to: Point): string {
  const end = { x: to.x - NODE.width / 2 - 5, y: to.y };
  const points = [{ x: from.x + NODE.width / 2, y: from.y }];
  // Columns with no label between them stand close, and the path must not turn back there.
  for (const { x, y } of via) points.push({ x: Math.min(end.x - 8, Math.max(points.at(-1)!.x, x)), y });
  points.push(end);
  const curves = points.slice(1).map(({ x, y }, at) => {
    const middle = (points[at].x + x) / 2;
    return `C${middle} ${points[at].y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${curves.join('')}`;
}

interface EdgeProps {
  trace: Trace;
  placed: PlacedEdge;
  ends: PlacedCommand[];
  isSelected: boolean;
}

export function GraphEdge({
  trace,
  placed: { edge, points, label },
  ends: [from, to],
  isSelected,
}: EdgeProps): ReactElement {
  const { resource, reason, avoidable } = linkOf(trace, edge, 'from');
  const why = avoidable === 'no' ? null : words(avoidable);
  const title = `${words(reason)}${resource === null ? '' : ` on ${resource}`}${why ? `, avoidable: ${why}` : ''}`;
  // The points lie in turn between two columns and in a column.
  const via = points.slice(1, -1).flatMap(({ x, y }, at) => {
    const half = (at % 2 === 0 ? LABEL.width : NODE.width) / 2 - 4;
    return [
      { x: x - half, y },
      { x: x + half, y },
    ];
  });
  const kind = why ? 'avoidable' : isSelected ? 'selected' : 'plain';
  return (
    <g className={`graph-edge ${kind}`}>
      <title>{title}</title>
      <path d={pathThrough(from, via, to)} markerEnd={`url(#graph-arrow-${kind})`} />
      {resource !== null && (
        <text className="resource" x={label.x} y={label.y - 4}>
          {fitted(resource, LABEL.width + 20)}
        </text>
      )}
      <text x={label.x} y={label.y + 11}>
        {why ?? words(reason)}
      </text>
    </g>
  );
}
