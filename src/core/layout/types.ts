/** A block to draw. It names other blocks by their index in the graph. */
export interface FlowNode {
  readonly width: number;
  readonly height: number;
  /** In operand order: of two, the first is the true edge. An index outside the graph gives no edge. */
  readonly successors: readonly number[];
  /** -1 if the block is no header. */
  readonly merge: number;
  /** -1 unless the block is a loop header. */
  readonly continueTarget: number;
}

/** Node 0 is the entry. */
export interface FlowGraph {
  readonly nodes: readonly FlowNode[];
}

export type Point = [x: number, y: number];

export interface FlowEdge {
  from: number;
  to: number;
  successorIndex: number;
  /** Whether it closes a cycle. */
  isBack: boolean;
  /** An orthogonal polyline from the border of `from` to the border of `to`. Edges to one block share their last part. */
  points: Point[];
}

/** No branch: it leads from a header, round the left of its construct, to what its merge instruction names. */
export interface FlowGuide {
  from: number;
  to: number;
  kind: 'merge' | 'continue';
  points: Point[];
}

/** The frame around a declared loop: its header, body and continue construct, and its back edge. */
export interface FlowLoop {
  header: number;
  /** 1 for an outermost loop. */
  depth: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface FlowLayout {
  width: number;
  height: number;
  /** The top left corner of each node. */
  nodes: { x: number; y: number }[];
  edges: FlowEdge[];
  guides: FlowGuide[];
  /** Outer ones before those that they hold. */
  loops: FlowLoop[];
}
