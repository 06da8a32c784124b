import { NO_ID, type Block, type Func, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perRevision } from '../ir/module-cache';
import { Op } from '../spirv/generated/enums';
import { isBranch } from '../spirv/opcodes';
import { DominatorTree, reversed, type Edges } from './dominators';

/** A block's place in its function's file order. The entry block is node 0. */
export type Node = number;
export const NO_NODE: Node = -1;

/** The targets of a terminator in operand order, repeats included. */
export function branchTargets(ir: Module, terminator: Inst): Block[] {
  const op = ir.op(terminator);
  if (op === Op.Branch) return [ir.arg(terminator, 0)];
  if (op === Op.BranchConditional) return [ir.arg(terminator, 1), ir.arg(terminator, 2)];
  return op === Op.Switch ? ir.idArgs(terminator).slice(1) : [];
}

/** The blocks that branch to a block, each once. Read from def-use, so it is right in the middle of a rewrite. */
export function predecessorsOf(ir: Module, block: Block): Block[] {
  const predecessors = ir
    .users(block)
    .filter((user) => isBranch(ir.op(user)))
    .map((branch) => ir.blockOf(branch));
  return predecessors.length > 1 ? [...new Set(predecessors)] : predecessors;
}

/**
 * A function's control flow at one moment; later edits do not change it. SPIR-V has two graphs: the real one of
 * branches, and the structural one, in which a header also leads to its merge block and its continue target.
 */
export class Cfg {
  readonly blocks: readonly Block[];
  /** Each neighbour once. Targets that are not blocks of the function are left out. */
  readonly successors: Edges;
  /** For a header, the nodes that its merge instruction names; otherwise NO_NODE. */
  readonly merge: Int32Array;
  readonly continueTarget: Int32Array;
  readonly cache: unknown[] = [];

  private readonly nodes = new Map<Block, Node>();
  private sources: Edges | undefined;
  private reached: Uint8Array | undefined;
  private dominatorTree: DominatorTree | undefined;
  private structuralTree: DominatorTree | undefined;
  private postDominatorTree: DominatorTree | undefined;
  private structural: Edges | undefined;
  private order: Node[] | undefined;

  constructor(
    ir: Module,
    readonly func: Func,
  ) {
    const blocks = (this.blocks = ir.blocks(func));
    for (let node = 0; node < blocks.length; node++) this.nodes.set(blocks[node], node);
    this.merge = new Int32Array(blocks.length).fill(NO_NODE);
    this.continueTarget = new Int32Array(blocks.length).fill(NO_NODE);
    const successors: Node[][] = (this.successors = []);
    for (let node = 0; node < blocks.length; node++) {
      const merge = ir.mergeInst(blocks[node]);
      if (merge) this.merge[node] = this.node(ir.arg(merge, 0));
      if (ir.op(merge) === Op.LoopMerge) this.continueTarget[node] = this.node(ir.arg(merge, 1));
      successors.push(this.targetsOf(ir, ir.terminator(blocks[node])));
    }
  }

  get predecessors(): Edges {
    return (this.sources ??= reversed(this.successors));
  }

  get size(): number {
    return this.blocks.length;
  }

  node(block: Block): Node {
    return this.nodes.get(block) ?? NO_NODE;
  }

  /** NO_ID for NO_NODE. */
  block(node: Node): Block {
    return node === NO_NODE ? NO_ID : this.blocks[node];
  }

  isReachable(node: Node): boolean {
    return (this.reached ??= reachedFromEntry(this.successors))[node] === 1;
  }

  get hasUnreachableBlocks(): boolean {
    return (this.reached ??= reachedFromEntry(this.successors)).includes(0);
  }

  get dominators(): DominatorTree {
    return (this.dominatorTree ??= new DominatorTree(0, this.successors, this.predecessors));
  }

  /** Also reaches the merge blocks and continue targets that no branch does. */
  get structuralDominators(): DominatorTree {
    return (this.structuralTree ??= new DominatorTree(0, this.structuralEdges));
  }

  /** Its root is node `size`, a virtual exit. It does not reach blocks from which no path leaves the function. */
  get postDominators(): DominatorTree {
    if (this.postDominatorTree) return this.postDominatorTree;
    const forward = [...this.successors.map((targets) => (targets.length > 0 ? targets : [this.size])), []];
    return (this.postDominatorTree = new DominatorTree(this.size, reversed(forward), forward));
  }

  /**
   * The structurally reachable nodes in a reverse postorder in which every construct is one run: its header first,
   * a loop's continue construct last, and the merge block after it.
   */
  get structuredOrder(): readonly Node[] {
    return (this.order ??= reversePostorder(this.size, (node) => this.structuralEdges[node]));
  }

  /** The branch targets, then the continue target, then the merge block. */
  structuralSuccessors(node: Node): readonly Node[] {
    return this.structuralEdges[node];
  }

  private get structuralEdges(): Edges {
    if (this.structural) return this.structural;
    const { merge, continueTarget } = this;
    const edges = this.successors.slice();
    for (let node = 0; node < edges.length; node++) {
      if (merge[node] === NO_NODE) continue;
      const targets = edges[node].slice();
      if (continueTarget[node] !== NO_NODE) targets.push(continueTarget[node]);
      targets.push(merge[node]);
      edges[node] = targets;
    }
    return (this.structural = edges);
  }

  private targetsOf(ir: Module, terminator: Inst): Node[] {
    const targets: Node[] = branchTargets(ir, terminator);
    let isPlain = targets.length <= 2;
    for (let i = 0; i < targets.length; i++) {
      targets[i] = this.node(targets[i] as Block);
      if (targets[i] === NO_NODE || (i === 1 && targets[0] === targets[1])) isPlain = false;
    }
    return isPlain ? targets : [...new Set(targets)].filter((target) => target !== NO_NODE);
  }
}

/** Of a search from node 0 that takes the last of each node's targets first. */
export function reversePostorder(size: number, targetsOf: (node: Node) => readonly Node[]): Node[] {
  const postorder: Node[] = [];
  const isSeen = new Uint8Array(size);
  // A node is pushed as itself to be entered, and as its complement to be left.
  for (const stack = [0]; stack.length > 0;) {
    const node = stack.pop()!;
    if (node < 0) postorder.push(~node);
    if (node < 0 || isSeen[node]) continue;
    isSeen[node] = 1;
    stack.push(~node);
    const targets = targetsOf(node);
    for (let i = 0; i < targets.length; i++) if (!isSeen[targets[i]]) stack.push(targets[i]);
  }
  return postorder.reverse();
}

function reachedFromEntry(successors: Edges): Uint8Array {
  const isReached = new Uint8Array(successors.length);
  const pending = successors.length > 0 ? [0] : [];
  while (pending.length > 0) {
    const node = pending.pop()!;
    if (isReached[node]) continue;
    isReached[node] = 1;
    const targets = successors[node];
    for (let i = 0; i < targets.length; i++) if (!isReached[targets[i]]) pending.push(targets[i]);
  }
  return isReached;
}

/** The current control flow of a function with a body; rebuilt only after an edit to it. */
export const cfgOf: (ir: Module, func: Func) => Cfg = perRevision(
  (ir, func) => ir.flowRevision(func),
  (ir, func) => new Cfg(ir, func),
);
