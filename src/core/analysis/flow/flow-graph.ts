import { InputError } from '../../base/errors';
import { booleanValue } from '../../ir/constants';
import type { Block, Func } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Effect, effectOf } from '../../semantics/effects';
import { Op } from '../../spirv/generated/enums';
import { isReturn } from '../../spirv/opcodes';
import { cfgOf, NO_NODE, type Cfg, type Node } from '../cfg';
import { DominatorTree, reversed, type Edges } from '../dominators';

/** Blocks that can really repeat, whatever is declared: those from `header` up to but not including `end`. */
export interface Loop {
  readonly index: number;
  readonly header: Node;
  end: Node;
  readonly parent: Loop | undefined;
  /** 1 for an outermost loop. */
  readonly depth: number;
  readonly latches: Node[];
  readonly exits: { readonly from: Node; readonly to: Node }[];
}

export function isInLoop(loop: Loop, node: Node): boolean {
  return node >= loop.header && node < loop.end;
}

/**
 * The control flow that can happen: without unreachable blocks and the edges that a constant condition rules out.
 * Blocks are numbered so that only back edges go to a lower number and each loop is one run. Returns lead to `exit`.
 */
export class FlowGraph {
  readonly blocks: readonly Block[];
  readonly exit: Node;
  readonly successors: Edges;
  readonly predecessors: Edges;
  readonly dominators: DominatorTree;
  /** Outer before inner. */
  readonly loops: Loop[] = [];
  /** The innermost loop of each block. */
  readonly loopOf: (Loop | undefined)[] = [];
  private readonly nodes = new Map<Block, Node>();

  /** `halts` tells whether a block calls something that never returns. */
  constructor(ir: Module, func: Func, halts: (block: Block) => boolean) {
    const cfg = cfgOf(ir, func);
    const isHalting = cfg.blocks.map(halts);
    const possible = cfg.blocks.map((_, node) => (isHalting[node] ? [] : possibleSuccessors(ir, cfg, node)));
    const { order, headerOf } = nest(cfg, possible);
    const numbers = new Int32Array(cfg.size);
    order.forEach((node, number) => (numbers[node] = number));
    this.blocks = order.map((node) => cfg.blocks[node]);
    this.blocks.forEach((block, node) => this.nodes.set(block, node));
    this.exit = order.length;
    const returns = (node: Node): boolean => !isHalting[node] && isReturn(ir.op(ir.terminator(cfg.blocks[node])));
    this.successors = [
      ...order.map((node) => (returns(node) ? [this.exit] : possible[node].map((target) => numbers[target]))),
      [],
    ];
    this.predecessors = reversed(this.successors);
    this.dominators = new DominatorTree(0, this.successors, this.predecessors);
    this.findLoops(order.map((node) => (headerOf[node] === NO_NODE ? NO_NODE : numbers[headerOf[node]])));
  }

  /** With the exit. */
  get size(): number {
    return this.exit + 1;
  }

  /** NO_NODE for a block that cannot run. */
  node(block: Block): Node {
    return this.nodes.get(block) ?? NO_NODE;
  }

  runsEachTrip(loop: Loop, node: Node): boolean {
    return loop.latches.every((latch) => this.dominators.dominates(node, latch));
  }

  private findLoops(outerHeaders: readonly Node[]): void {
    const { loops, loopOf } = this;
    outerHeaders.forEach((outer, node) => {
      const parent = outer === NO_NODE ? undefined : loopOf[outer];
      const latches = this.predecessors[node].filter((from) => from >= node);
      const depth = (parent?.depth ?? 0) + 1;
      if (latches.length > 0)
        loops.push({ index: loops.length, header: node, end: 0, parent, depth, latches, exits: [] });
      const loop = (loopOf[node] = latches.length > 0 ? loops.at(-1) : parent);
      if (loop) loop.end = node + 1;
    });
    loopOf.push(undefined);
    for (const { parent, end } of loops.toReversed()) if (parent) parent.end = Math.max(parent.end, end);
    this.successors.forEach((targets, from) => {
      for (const to of targets) {
        for (let loop = loopOf[from]; loop && !isInLoop(loop, to); loop = loop.parent) loop.exits.push({ from, to });
      }
    });
  }
}

function possibleSuccessors(ir: Module, cfg: Cfg, node: Node): readonly Node[] {
  const targets = cfg.successors[node];
  if (targets.length < 2) return targets;
  const branch = ir.terminator(cfg.blocks[node]);
  const condition = ir.op(branch) === Op.BranchConditional ? booleanValue(ir, ir.arg(branch, 0)) : undefined;
  if (condition !== undefined) return [targets[condition ? 0 : 1]];
  const isDeadEnd = (block: Block): boolean =>
    ir.op(ir.terminator(block)) === Op.Unreachable &&
    ir.body(block).every((inst) => ir.op(inst) === Op.Unreachable || effectOf(ir, inst) === Effect.Debug);
  const open = targets.filter((target) => !isDeadEnd(cfg.blocks[target]));
  return open.length > 0 && open.length < targets.length ? open : targets;
}

/** Orders the reachable blocks, and gives each the header of the innermost loop around it, which is never itself. */
function nest(cfg: Cfg, successors: Edges): { order: Node[]; headerOf: Int32Array } {
  const isWhole = successors.every((targets, node) => targets === cfg.successors[node]);
  const predecessors = isWhole ? cfg.predecessors : reversed(successors);
  const dominators = isWhole ? cfg.dominators : new DominatorTree(0, successors, predecessors);
  const forward = cfg.structuredOrder.filter((node) => dominators.reaches(node));
  const headerOf = new Int32Array(cfg.size).fill(NO_NODE);
  // A shortcut from each block towards the header of the outermost loop found so far.
  const outermost = Int32Array.from(headerOf, (_, node) => node);
  const find = (start: Node): Node => {
    let node = start;
    while (outermost[node] !== node) node = outermost[node] = outermost[outermost[node]];
    return node;
  };
  const isLater = new Uint8Array(cfg.size);
  for (const header of forward.toReversed()) {
    isLater[header] = 1;
    const pending = predecessors[header].filter((from) => isLater[from]);
    if (!pending.every((latch) => dominators.dominates(header, latch))) {
      throw new InputError(`the loop at %${cfg.blocks[header]} has several entries, which the analysis cannot follow`);
    }
    while (pending.length > 0) {
      const node = find(pending.pop()!);
      if (node === header) continue;
      headerOf[node] = outermost[node] = header;
      for (const from of predecessors[node]) if (dominators.reaches(from)) pending.push(from);
    }
  }

  const members = new Array<Node[] | undefined>(cfg.size).fill(undefined);
  const stack: Node[] = [];
  for (const node of forward.toReversed())
    (headerOf[node] === NO_NODE ? stack : (members[headerOf[node]] ??= [])).push(node);
  const order: Node[] = [];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    order.push(node);
    for (const member of members[node] ?? []) stack.push(member);
  }
  return { order, headerOf };
}
