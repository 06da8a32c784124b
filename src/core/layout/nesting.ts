import { DominatorTree } from '../analysis/dominators';
import type { FlowGraph, FlowNode } from './types';

/**
 * A node in the tree that the picture follows: the structural dominator tree. Below a block come its arms, side by
 * side, and then its followers, each on the block's own spine and below all that came before it.
 */
export class Box {
  parent: Box | undefined;
  readonly arms: Box[] = [];
  /** Joins, the continue target and the merge block. */
  readonly followers: Box[] = [];
  /** The nearest follower under this block's subtree. */
  below: Box | undefined;
  readonly outgoing: Link[] = [];
  /** The links that run down the tree. */
  readonly incoming: Link[] = [];
  /** The back links from this block's own subtree. */
  readonly returning: Link[] = [];
  /** The follower that the block declares as its merge block. */
  merge: Box | undefined;
  /** If its parent declares it: how far left of their spine the guide between them runs. */
  guideOffset: number | undefined;
  /** Its place in the tree's preorder, in which all `incoming` links point forwards. */
  position = 0;

  layer = 0;
  /** The last layer of the subtree. */
  lastLayer = 0;
  /** Of its middle, which is the spine of its subtree. */
  x = 0;
  y = 0;

  constructor(
    readonly index: number,
    readonly node: FlowNode,
  ) {}

  get isLoopHeader(): boolean {
    return this.node.continueTarget >= 0;
  }

  get isLeaf(): boolean {
    return this.arms.length + this.followers.length === 0;
  }
}

export interface Link {
  readonly from: Box;
  readonly to: Box;
  readonly successorIndex: number;
  readonly isBack: boolean;
  /** It does not fit the tree: it leaves unreachable code, or closes a cycle that has several entries. */
  isStray: boolean;
  /** The x of its long vertical part. Without one, it drops straight from its source. */
  lane: number | undefined;
}

export interface Nesting {
  /** By node index. */
  readonly boxes: readonly Box[];
  /** Each tree in one run: the entry's first, then those of unreachable code. */
  readonly preorder: readonly Box[];
  readonly links: readonly Link[];
}

export function nest({ nodes }: FlowGraph): Nesting {
  const boxes = nodes.map((node, index) => new Box(index, node));
  const isNode = (index: number): boolean => index >= 0 && index < nodes.length;
  const structural = nodes.map((node) => [...node.successors, node.continueTarget, node.merge].filter(isNode));
  const { order, rootOf } = reversePostorder(structural);
  const rank = new Int32Array(nodes.length);
  order.forEach((index, at) => (rank[index] = at));
  const isForward = (from: number, to: number): boolean => rootOf[from] === rootOf[to] && rank[to] > rank[from];

  // By rank, because siblings then come in topological order. One more node stands above the roots.
  const successors = order.map((from) => structural[from].filter((to) => isForward(from, to)).map((to) => rank[to]));
  successors.push(order.filter((index) => rootOf[index] === index).map((index) => rank[index]));
  const tree = new DominatorTree(nodes.length, successors);

  const links: Link[] = [];
  for (const from of boxes) {
    from.node.successors.forEach((index, successorIndex) => {
      if (!isNode(index)) return;
      const isDown = isForward(from.index, index);
      const isBack = !isDown && rootOf[index] === rootOf[from.index];
      const isStray = !isDown && !tree.dominates(rank[index], rank[from.index]);
      const link: Link = { from, to: boxes[index], successorIndex, isBack, isStray, lane: undefined };
      links.push(link);
      from.outgoing.push(link);
      if (!isStray) (isDown ? link.to.incoming : link.to.returning).push(link);
    });
  }

  const preorder = Array.from(tree.preorder.subarray(1), (at, position) => {
    const box = boxes[order[at]];
    box.position = position;
    if (tree.parent[at] !== nodes.length) adopt(boxes[order[tree.parent[at]]], box);
    return box;
  });
  for (const box of preorder) {
    for (const arm of box.arms) arm.below = box.followers.at(0) ?? box.below;
    box.followers.forEach((follower, i) => (follower.below = box.followers.at(i + 1) ?? box.below));
  }
  return { boxes, preorder, links };
}

function adopt(parent: Box, child: Box): void {
  child.parent = parent;
  const { merge, continueTarget, successors } = parent.node;
  if (child.index === merge) parent.merge = child;
  const isDirect = (link: Link): boolean => link.from === parent;
  // A switch case stays beside the others even if one of them falls through to it.
  const isBranch = successors.length > 2 ? child.incoming.some(isDirect) : child.incoming.every(isDirect);
  const isArm = isBranch && child.index !== merge && child.index !== continueTarget && parent.followers.length === 0;
  (isArm ? parent.arms : parent.followers).push(child);
}

/**
 * Searches from node 0 and then from each node not yet seen, and lists one search after the other. Where the edges
 * allow it, a node's successors keep their order.
 */
function reversePostorder(successors: readonly (readonly number[])[]): { order: number[]; rootOf: Int32Array } {
  const order: number[] = [];
  const rootOf = new Int32Array(successors.length).fill(-1);
  for (let root = 0; root < successors.length; root++) {
    const finished: number[] = [];
    // A complement marks the end of a node's search.
    const stack = [root];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (node < 0) {
        finished.push(~node);
      } else if (rootOf[node] < 0) {
        rootOf[node] = root;
        stack.push(~node);
        for (const successor of successors[node]) stack.push(successor);
      }
    }
    for (const node of finished.reverse()) order.push(node);
  }
  return { order, rootOf };
}
