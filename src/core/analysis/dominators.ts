/** A directed graph: for each of the nodes from 0 on, its neighbours. */
export type Edges = readonly (readonly number[])[];

const NO_EDGES: readonly number[] = [];

/** Short lists are written out, since an array that grows by `push` takes room for 17 and most hold one or two. */
export function reversed(edges: Edges): Edges {
  const sources = new Array<readonly number[]>(edges.length).fill(NO_EDGES);
  for (let source = 0; source < edges.length; source++) {
    const targets = edges[source];
    for (let i = 0; i < targets.length; i++) {
      const known = sources[targets[i]];
      if (known.length > 1) (known as number[]).push(source);
      else sources[targets[i]] = known.length === 0 ? [source] : [known[0], source];
    }
  }
  return sources;
}

/** The dominator tree of a graph, by Lengauer and Tarjan's method with path compression and without recursion. */
export class DominatorTree {
  /** The immediate dominator of each node; -1 for the root and for nodes that it does not reach. */
  readonly parent: Int32Array;
  /** The reached nodes, each before all that it dominates. Siblings are in ascending order. */
  readonly preorder: Int32Array;
  readonly depth: Int32Array;
  /** Each node's place in `preorder`, or -1. What a node dominates is the `subtreeSize` places from there on. */
  readonly position: Int32Array;
  readonly subtreeSize: Int32Array;
  private frontierLists: (number[] | undefined)[] | undefined;

  constructor(
    root: number,
    successors: Edges,
    private readonly predecessors = reversed(successors),
  ) {
    const size = successors.length;
    const { parent, discovered } = immediateDominators(root, successors, predecessors);
    this.parent = parent;
    this.depth = new Int32Array(size);
    this.subtreeSize = new Int32Array(size);
    for (let i = discovered.length - 1; i >= 0; i--) {
      const node = discovered[i];
      this.subtreeSize[node]++;
      if (i > 0) this.subtreeSize[parent[node]] += this.subtreeSize[node];
    }
    // Each child first gets its offset within its parent's subtree, and then the parent's position is added.
    this.position = new Int32Array(size).fill(-1);
    const placed = new Int32Array(size);
    for (let node = 0; node < size; node++) {
      if (parent[node] < 0) continue;
      this.position[node] = 1 + placed[parent[node]];
      placed[parent[node]] += this.subtreeSize[node];
    }
    this.preorder = new Int32Array(discovered.length);
    this.position[root] = 0;
    this.preorder[0] = root;
    for (let i = 1; i < discovered.length; i++) {
      const node = discovered[i];
      this.position[node] += this.position[parent[node]];
      this.depth[node] = this.depth[parent[node]] + 1;
      this.preorder[this.position[node]] = node;
    }
  }

  reaches(node: number): boolean {
    return this.position[node] >= 0;
  }

  /** A node dominates itself. False if either is not reached. */
  dominates(a: number, b: number): boolean {
    const offset = this.position[b] - this.position[a];
    return this.position[a] >= 0 && offset >= 0 && offset < this.subtreeSize[a];
  }

  children(node: number): number[] {
    const children: number[] = [];
    const end = this.position[node] + this.subtreeSize[node];
    for (let at = this.position[node] + 1; at < end; at += this.subtreeSize[this.preorder[at]])
      children.push(this.preorder[at]);
    return children;
  }

  /** For each node, the joins at which its dominance ends; undefined for none. */
  get frontiers(): readonly (readonly number[] | undefined)[] {
    if (this.frontierLists) return this.frontierLists;
    const { parent } = this;
    const frontiers = new Array<number[] | undefined>(parent.length).fill(undefined);
    for (let join = 0; join < parent.length; join++) {
      const predecessors = this.predecessors[join];
      if (predecessors.length < 2) continue;
      for (const predecessor of predecessors) {
        if (!this.reaches(predecessor)) continue;
        for (let node = predecessor; node !== parent[join] && frontiers[node]?.at(-1) !== join; node = parent[node]) {
          (frontiers[node] ??= []).push(join);
        }
      }
    }
    return (this.frontierLists = frontiers);
  }
}

/** The nodes in depth-first order of discovery; by that order, the parent of each; and each node's place in it. */
function depthFirst(
  root: number,
  successors: Edges,
): { discovered: number[]; treeParent: number[]; number: Int32Array } {
  const number = new Int32Array(successors.length).fill(-1);
  const discovered: number[] = [];
  const treeParent: number[] = [];
  const stack = [root, 0];
  while (stack.length > 0) {
    const from = stack.pop()!;
    const node = stack.pop()!;
    if (number[node] >= 0) continue;
    number[node] = discovered.length;
    discovered.push(node);
    treeParent.push(from);
    const targets = successors[node];
    for (let i = 0; i < targets.length; i++) if (number[targets[i]] < 0) stack.push(targets[i], number[node]);
  }
  return { discovered, treeParent, number };
}

function immediateDominators(
  root: number,
  successors: Edges,
  predecessors: Edges,
): { parent: Int32Array; discovered: number[] } {
  const { discovered, treeParent, number } = depthFirst(root, successors);
  const count = discovered.length;
  // These tables are by order of discovery.
  const semi = new Int32Array(count);
  const best = new Int32Array(count);
  for (let i = 0; i < count; i++) semi[i] = best[i] = i;
  const ancestor = new Int32Array(count).fill(-1);
  const idom = new Int32Array(count);
  const bucket = new Int32Array(count).fill(-1);
  const nextInBucket = new Int32Array(count);
  const path: number[] = [];

  /** The node of least semidominator on the forest path above `start`. */
  const evaluate = (start: number): number => {
    if (ancestor[start] < 0) return start;
    for (let node = start; ancestor[ancestor[node]] >= 0; node = ancestor[node]) path.push(node);
    while (path.length > 0) {
      const node = path.pop()!;
      const above = ancestor[node];
      if (semi[best[above]] < semi[best[node]]) best[node] = best[above];
      ancestor[node] = ancestor[above];
    }
    return best[start];
  };

  for (let node = count - 1; node > 0; node--) {
    const sources = predecessors[discovered[node]];
    for (let i = 0; i < sources.length; i++) {
      const source = number[sources[i]];
      if (source >= 0) semi[node] = Math.min(semi[node], source < node ? source : semi[evaluate(source)]);
    }
    const above = treeParent[node];
    ancestor[node] = above;
    if (semi[node] === above) {
      idom[node] = above;
    } else {
      nextInBucket[node] = bucket[semi[node]];
      bucket[semi[node]] = node;
    }
    for (let waiting = bucket[above]; waiting >= 0; waiting = nextInBucket[waiting]) {
      const least = evaluate(waiting);
      idom[waiting] = semi[least] < semi[waiting] ? least : above;
    }
    bucket[above] = -1;
  }

  const parent = new Int32Array(successors.length).fill(-1);
  for (let node = 1; node < count; node++) {
    if (idom[node] !== semi[node]) idom[node] = idom[idom[node]];
    parent[discovered[node]] = discovered[idom[node]];
  }
  return { parent, discovered };
}
