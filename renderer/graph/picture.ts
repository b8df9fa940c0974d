export const NODE = { width: 132, height: 34 };
export const LABEL_PX = 96;
/** Beside a node, where an edge turns from the node's height to its own. */
export const BEND_PX = 18;

export interface Point {
  x: number;
  y: number;
}

/** The point is the node's middle. */
export interface PlacedCommand extends Point {
  row: number;
  /** Its edges that the picture leaves out. */
  hiddenIn: number;
  hiddenOut: number;
}

export interface PlacedEdge {
  /** A row of `trace.edges`. */
  edge: number;
  from: PlacedCommand;
  to: PlacedCommand;
  /** The height at which it runs level, from beside one node to beside the other. */
  y: number;
}

export interface GraphPicture {
  width: number;
  height: number;
  /** In queue order. */
  commands: PlacedCommand[];
  edges: PlacedEdge[];
  /** Each parts two bands. `count` is above one where commands between them are left out. */
  barriers: { x: number; count: number }[];
}
