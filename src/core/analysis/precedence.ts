import { NO_INST, type Block, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { cfgOf, type Cfg } from './cfg';

/** Whether a value is defined before a block on every path to it. Without `cfg`, only what no block defines is. */
export function isKnownOnEntry(ir: Module, cfg: Cfg | undefined, value: Id, block: Block): boolean {
  const home = ir.blockOf(ir.def(value));
  return !home || (home !== block && !!cfg?.dominators.dominates(cfg.node(home), cfg.node(block)));
}

/** Dominance between instructions. Good while instructions are added and removed, but not moved. */
export class Precedence {
  /** Filled a block at a time. Anything added later takes its place from the instruction after it. */
  private readonly places = new Map<Inst, number>();

  constructor(private readonly ir: Module) {}

  isReachable(inst: Inst): boolean {
    const cfg = cfgOf(this.ir, this.ir.functionOf(inst));
    return cfg.isReachable(cfg.node(this.ir.blockOf(inst)));
  }

  /** Whether every path to `later` passes `earlier` first. False for unreachable code. */
  precedes(earlier: Inst, later: Inst): boolean {
    const { ir } = this;
    const func = ir.functionOf(earlier);
    if (func !== ir.functionOf(later)) return false;
    const cfg = cfgOf(ir, func);
    const [from, to] = [cfg.node(ir.blockOf(earlier)), cfg.node(ir.blockOf(later))];
    return cfg.dominators.dominates(from, to) && (from !== to || this.placeOf(earlier) < this.placeOf(later));
  }

  /** The one that all the others precede, or NO_INST. */
  lastOf(instructions: readonly Inst[]): Inst {
    if (instructions.length === 0) return NO_INST;
    const last = instructions.reduce((latest, inst) => (this.precedes(latest, inst) ? inst : latest));
    return instructions.every((inst) => inst === last || this.precedes(inst, last)) ? last : NO_INST;
  }

  /** The one that precedes all the others, or NO_INST. */
  firstOf(instructions: readonly Inst[]): Inst {
    if (instructions.length === 0) return NO_INST;
    const first = instructions.reduce((earliest, inst) => (this.precedes(inst, earliest) ? inst : earliest));
    return instructions.every((inst) => inst === first || this.precedes(first, inst)) ? first : NO_INST;
  }

  private placeOf(inst: Inst): number {
    const { ir, places } = this;
    const block = ir.blockOf(inst);
    if (!places.has(ir.terminator(block))) ir.body(block).forEach((member, place) => places.set(member, place));
    for (let at = inst; ; at = ir.next(at)) {
      const place = places.get(at);
      if (place !== undefined) return at === inst ? place : place - 0.5;
    }
  }
}
