import { cfgOf, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct, type Constructs } from '../../analysis/constructs';
import { DominatorTree } from '../../analysis/dominators';
import type { Func } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isReturn } from '../../spirv/opcodes';

/** The way out of a function for each of its returns: a break from one loop or switch after another. */
export class ReturnRoutes {
  readonly cfg: Cfg;
  readonly constructs: Constructs;
  readonly returns: readonly Node[];
  /** The loops and switches that some return must break out of, inner ones first. */
  readonly crossed: readonly Construct[];

  constructor(ir: Module, func: Func) {
    const cfg = (this.cfg = cfgOf(ir, func));
    this.constructs = constructsOf(ir, cfg);
    this.returns = cfg.blocks.flatMap((block, node) => (isReturn(ir.op(ir.terminator(block))) ? [node] : []));
    const crossed = new Set(this.returns.map((node) => this.leftFrom(node)));
    for (const construct of crossed) if (construct) crossed.add(this.leftFrom(construct.merge));
    this.crossed = this.constructs.all.filter((construct) => crossed.has(construct)).reverse();
  }

  get isMerged(): boolean {
    return this.returns.length <= 1 && !this.returns.some((node) => this.constructs.enclosing(node));
  }

  /** The outermost construct that one break from a block can leave. */
  leftFrom(node: Node): Construct | undefined {
    const around = this.constructs.enclosing(node);
    return around?.loop ?? around?.breakable;
  }

  /** The dominators that the blocks will have once the routes are built. */
  futureDominators(): DominatorTree {
    const successors = this.cfg.successors.map((nodes) => [...nodes]);
    for (const from of [...this.returns, ...this.crossed.map(({ merge }) => merge)]) {
      const left = this.leftFrom(from);
      if (left) successors[from].push(left.merge);
    }
    return new DominatorTree(0, successors);
  }
}
