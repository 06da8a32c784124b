import { cfgOf, type Cfg } from '../analysis/cfg';
import type { Block, Id } from '../ir/handles';
import type { Module } from '../ir/module';

/** Dominance in one function. No rule adds or removes an edge, so the first graph serves to the end. */
export class FunctionFlow {
  private cfg: Cfg | undefined;

  constructor(private readonly ir: Module) {}

  /** Whether a block is reachable, and a value is defined before it on every path to it. */
  isKnownOnEntry(value: Id, block: Block): boolean {
    const { ir } = this;
    const cfg = (this.cfg ??= cfgOf(ir, ir.functionOf(ir.def(block))));
    const home = ir.blockOf(ir.def(value));
    if (!home) return true;
    return home !== block && cfg.dominators.dominates(cfg.node(home), cfg.node(block));
  }
}
