import type { KeyboardEvent, ReactElement, Ref } from 'react';
import { plural } from '../../trace/format/plural.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { listMove } from '../components/list-keys.ts';
import { GraphEdge } from './graph-edge.tsx';
import { GraphNode } from './graph-node.tsx';
import type { GraphPicture } from './picture.ts';

/** Bands reach this far past the picture, so that they fill a pane that is larger. */
const BEYOND_PX = 4000;
const COMMANDS_PER_PAGE_KEY = 10;

interface Props {
  trace: Trace;
  picture: GraphPicture;
  /** What to draw of the picture's width. */
  part: { left: number; right: number };
  zoom: number;
  selected: number | null;
  isOnPath: Uint8Array | undefined;
  onChoose: (row: number) => void;
  ref: Ref<SVGSVGElement>;
}

export function GraphSvg(props: Props): ReactElement {
  const { trace, picture, part, zoom, selected, isOnPath, onChoose, ref } = props;
  const { height, barriers } = picture;
  const width = part.right - part.left;
  const isInPart = (left: number, right: number): boolean => right >= part.left && left <= part.right;
  const commands = picture.commands.filter(({ x }) => isInPart(x, x));
  const edges = picture.edges.filter(({ from, to }) => isInPart(from.x, to.x));
  const bands = barriers
    .map(({ x, count }, at) => ({
      x,
      count,
      end: barriers[at + 1]?.x ?? picture.width + BEYOND_PX,
      isShaded: at % 2 === 0,
    }))
    .filter(({ x, end }) => isInPart(x, end));

  const onKeyDown = (event: KeyboardEvent): void => {
    const from = picture.commands.findIndex(({ row }) => row === selected);
    const to = listMove(event.key, from, picture.commands.length, COMMANDS_PER_PAGE_KEY);
    if (to === null) return;
    event.preventDefault();
    onChoose(picture.commands[to].row);
  };

  return (
    <svg
      className="graph-svg"
      role="listbox"
      aria-label="Dependency graph"
      aria-activedescendant={
        commands.some(({ row }) => row === selected) ? `graph-command-${selected}` : undefined
      }
      tabIndex={0}
      viewBox={`${part.left} 0 ${width} ${height}`}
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
        {bands.map(({ x, end, count, isShaded }) => (
          <g key={x} className="graph-barrier">
            {isShaded && <rect x={x} y={-BEYOND_PX} width={end - x} height={height + 2 * BEYOND_PX} />}
            <line x1={x} x2={x} y1={-BEYOND_PX} y2={height + BEYOND_PX} />
            <text x={x + 5} y={11}>
              {count === 1 ? 'barrier' : plural(count, 'barrier')}
            </text>
          </g>
        ))}
        {edges.map((placed) => (
          <GraphEdge key={placed.edge} {...{ trace, placed, selected }} />
        ))}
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
