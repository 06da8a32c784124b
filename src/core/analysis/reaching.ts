import { lastAtMost } from '../base/columns';
import { NO_NODE, type Node } from './cfg';
import type { DominatorTree } from './dominators';

/**
 * The SSA form of something that is assigned in some blocks: where it may need phis, and which block's value reaches
 * another. The cost follows the assignments and not the size of the function.
 */
export class Reaching {
  /** The iterated dominance frontier of the assignments. */
  readonly joins = new Set<Node>();
  /** From each of these places in the dominator tree's preorder on, the nearest assignment or join above is `nearest`. */
  private readonly starts: number[] = [];
  private readonly nearest: Node[] = [];

  /** With a `scope`, it is known not to be read but below that block, and has joins only there. */
  constructor(
    private readonly dominators: DominatorTree,
    private readonly assignedIn: readonly Node[],
    scope = NO_NODE,
  ) {
    const addFrontierOf = (node: Node): void => {
      for (const join of dominators.frontiers[node] ?? [])
        if (scope === NO_NODE || (join !== scope && dominators.dominates(scope, join))) this.joins.add(join);
    };
    assignedIn.forEach(addFrontierOf);
    this.joins.forEach(addFrontierOf);
  }

  /** The nearest assignment or join that dominates a block, which may be that block. NO_NODE if there is none. */
  sourceOf(node: Node): Node {
    const place = node === NO_NODE ? -1 : this.dominators.position[node];
    if (place < 0) return NO_NODE;
    if (this.starts.length === 0) this.index();
    return this.nearest[lastAtMost(this.starts, place)];
  }

  private index(): void {
    const { position, subtreeSize } = this.dominators;
    const sources = [...new Set([...this.assignedIn, ...this.joins])].filter((node) => position[node] >= 0);
    const open: Node[] = [];
    const mark = (place: number): void => {
      this.starts.push(place);
      this.nearest.push(open.at(-1) ?? NO_NODE);
    };
    const endOf = (node: Node): number => position[node] + subtreeSize[node];
    const closeBefore = (place: number): void => {
      while (open.length > 0 && endOf(open.at(-1)!) <= place) mark(endOf(open.pop()!));
    };
    mark(0);
    for (const node of sources.sort((a, b) => position[a] - position[b])) {
      closeBefore(position[node]);
      open.push(node);
      mark(position[node]);
    }
    closeBefore(Infinity);
  }
}
