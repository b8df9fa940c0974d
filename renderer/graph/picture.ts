import type { Point } from '@dagrejs/dagre';
import type { ExcerptCommand } from './excerpt.ts';

export const NODE = { width: 120, height: 34 };
export const LABEL = { width: 72, height: 24 };

export interface PlacedCommand extends ExcerptCommand, Point {}

export interface PlacedEdge {
  edge: number;
  points: Point[];
  label: Point;
}

export interface GraphPicture {
  width: number;
  height: number;
  commands: PlacedCommand[];
  edges: PlacedEdge[];
  /** Each parts two bands. `count` is above one where commands between them are left out. */
  barriers: { x: number; count: number }[];
}
