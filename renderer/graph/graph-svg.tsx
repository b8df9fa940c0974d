import type { KeyboardEvent, ReactElement, Ref } from 'react';
import { plural } from '../../trace/format/plural.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { GraphEdge } from './graph-edge.tsx';
import { GraphNode } from './graph-node.tsx';
import type { GraphPicture } from './picture.ts';

/** Bands reach this far past the picture, so that they fill a pane that is larger. */
const BEYOND_PX = 4000;

interface Props {
  trace: Trace;
  picture: GraphPicture;
  zoom: number;
  selected: number | null;
  isOnPath: Uint8Array | undefined;
  onChoose: (row: number) => void;
  ref: Ref<SVGSVGElement>;
}

export function GraphSvg({ trace, picture, zoom, selected, isOnPath, onChoose, ref }: Props): ReactElement {
  const { width, height, commands, edges, barriers } = picture;
  const { from, to } = trace.edges;
  const placeOf = (row: number | null): number => commands.findIndex((command) => command.row === row);
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = placeOf(selected);
    const moves = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: Infinity,
    };
    const wanted = (moves as Record<string, number | undefined>)[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    onChoose(commands[Math.max(0, Math.min(commands.length - 1, wanted))].row);
  };

  return (
    <svg
      className="graph-svg"
      role="listbox"
      aria-label="Dependency graph"
      aria-activedescendant={placeOf(selected) < 0 ? undefined : `graph-command-${selected}`}
      tabIndex={0}
      viewBox={`0 0 ${width} ${height}`}
      width={width * zoom}
      height={height * zoom}
      onKeyDown={onKeyDown}
      ref={ref}
    >
      <g aria-hidden>
        {['plain', 'selected', 'avoidable'].map((kind) => (
          <marker
            key={kind}
            id={`graph-arrow-${kind}`}
            className={kind}
            markerUnits="userSpaceOnUse"
            markerWidth={7}
            markerHeight={8}
            refX={1}
            refY={4}
            orient="auto"
          >
            <path d="M0 0.5L6 4L0 7.5z" />
          </marker>
        ))}
        {barriers.map(({ x, count }, at) => (
          <g key={x} className="graph-barrier">
            {at % 2 === 0 && (
              <rect
                x={x}
                y={-BEYOND_PX}
                width={(barriers[at + 1]?.x ?? width + BEYOND_PX) - x}
                height={height + 2 * BEYOND_PX}
              />
            )}
            <line x1={x} x2={x} y1={-BEYOND_PX} y2={height + BEYOND_PX} />
            <text x={x + 5} y={11}>
              {count === 1 ? 'barrier' : plural(count, 'barrier')}
            </text>
          </g>
        ))}
        {edges.map((placed) => {
          const rows = [from[placed.edge], to[placed.edge]];
          const ends = rows.map((row) => commands[placeOf(row)]);
          return (
            <GraphEdge
              key={placed.edge}
              {...{ trace, placed, ends }}
              isSelected={rows.some((row) => row === selected)}
            />
          );
        })}
      </g>
      {commands.map((command) => (
        <GraphNode
          key={command.row}
          {...{ trace, command, onChoose }}
          isSelected={command.row === selected}
          isOnPath={isOnPath?.[command.row] === 1}
        />
      ))}
    </svg>
  );
}
