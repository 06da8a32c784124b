import { derived } from '../../ir/module-cache';
import { Op } from '../../spirv/generated/enums';
import { NO_NODE, type Node } from '../cfg';
import { DominatorTree, reversed, type Edges } from '../dominators';
import { isInLoop, type FlowGraph, type Loop } from '../flow/flow-graph';
import type { FunctionFlow } from '../flow/function-flow';
import type { Lanes } from '../flow/shapes';
import type { Link, Value } from '../flow/values';

/**
 * Where invocations that part in a function meet again. Those in different trips of a loop are apart even in one block,
 * so each back edge is taken to lead to the loop's merge block.
 */
class Reconvergence {
  readonly successors: Edges;
  /** By loop: the links by which a value leaves it. */
  readonly leaving: Link[][];
  private readonly graph: FlowGraph;
  private readonly postDominators: DominatorTree;

  constructor({ module: { ir }, graph, values }: FunctionFlow) {
    this.graph = graph;
    const afterLoop = (header: Node): Node[] => {
      const declaration = ir.mergeInst(graph.blocks[header]);
      const loop = graph.loopOf[header]!;
      const merge =
        ir.op(declaration) === Op.LoopMerge ? [graph.node(ir.arg(declaration, 0))] : loop.exits.map(({ to }) => to);
      return merge.filter((node) => node >= loop.end);
    };
    this.successors = graph.successors.map((targets, node) => {
      const isForward = targets.every((target) => target > node);
      const forward = isForward ? targets : targets.flatMap((target) => (target > node ? target : afterLoop(target)));
      return forward.length > 0 || node === graph.exit ? forward : [graph.exit];
    });
    this.postDominators = new DominatorTree(graph.exit, reversed(this.successors), this.successors);
    this.leaving = graph.loops.map(() => []);
    for (const value of values) {
      const home = graph.loopOf[value.block];
      for (let link = home && value.firstUse; link; link = link.nextUse) {
        for (let loop = home; loop && !isInLoop(loop, link.to.block); loop = loop.parent)
          this.leaving[loop.index].push(link);
      }
    }
  }

  /** The first block that all who leave a block go through. */
  after(node: Node): Node {
    return this.postDominators.parent[node];
  }

  afterLoop(loop: Loop): Node {
    let node = loop.header;
    while (isInLoop(loop, node)) node = this.after(node);
    return node;
  }

  /**
   * The blocks that invocations can enter by different edges, once they have taken different ones of some edges. Each
   * edge sends its own label down, from frontier to frontier, until only one label is left.
   */
  joinsOf(targets: readonly Node[]): Node[] {
    const labels = new Map<Node, number>();
    const joins = new Set<Node>();
    /** In descending order. */
    const pending: Node[] = [];
    const deliver = (node: Node, label: number): void => {
      const known = labels.get(node);
      if (known === undefined) {
        labels.set(node, label);
        pending.splice(pending.findLastIndex((other) => other > node) + 1, 0, node);
      } else if (known !== label) {
        labels.set(node, node);
        joins.add(node);
      }
    };
    targets.toSorted((a, b) => b - a).forEach((target, edge) => deliver(target, NO_NODE - edge));
    while (pending.length > 1) {
      const node = pending.pop()!;
      for (const next of this.graph.dominators.frontiers[node] ?? []) if (next > node) deliver(next, labels.get(node)!);
    }
    return [...joins];
  }
}

export const reconvergenceOf = derived((flow: FunctionFlow) => new Reconvergence(flow));

const MAX_VERSIONS_SEARCHED = 48;

/**
 * The lanes of a value that can have changed since `isEarlier` held. A branch that writes one member of a struct says
 * nothing about the others.
 */
export function changedLanes(start: Value, isEarlier: (block: Node) => boolean): Lanes {
  if (start.lanes === 1n) return 1n;
  let changed = 0n;
  let earlier: Value | undefined;
  const versions = new Set([start.origin]);
  for (const version of versions) {
    if (versions.size > MAX_VERSIONS_SEARCHED) return start.lanes;
    if (isEarlier(version.block)) {
      if ((earlier ??= version) !== version) return start.lanes;
      continue;
    }
    if (!version.firstInput || version.isOpaque) return start.lanes;
    for (const link of version.inputs()) {
      const isKept = link.isMove && link.from.type === version.type && link.shift === 0 && !link.spread;
      if (isKept) versions.add(link.from.origin);
      else changed |= link.forward(link.taken);
    }
  }
  return changed;
}
