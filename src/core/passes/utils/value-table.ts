import { haveSameDecorations } from '../../ir/decorations';
import { NO_INST, type Inst } from '../../ir/handles';
import { mixHash } from '../../base/hash';
import type { Module } from '../../ir/module';
import { Op } from '../../spirv/generated/enums';

function isCommutative(op: Op): boolean {
  if (op < Op.LogicalEqual)
    return op === Op.IAdd || op === Op.FAdd || op === Op.IMul || op === Op.FMul || op === Op.Dot;
  const isEquality = op === Op.IEqual || op === Op.INotEqual || (op >= Op.FOrdEqual && op <= Op.FUnordNotEqual);
  return isEquality || op <= Op.LogicalAnd || (op >= Op.BitwiseOr && op <= Op.BitwiseAnd);
}

/** Remembers one instruction for each distinct computation. */
export class ValueTable {
  private readonly slots: Int32Array;

  /** No more than `capacity` instructions may be entered. */
  constructor(
    private readonly ir: Module,
    capacity: number,
  ) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(capacity * 2 + 2)));
  }

  /** An earlier instruction that computes the same and that `isAvailable`. Otherwise `inst` is remembered in its place. */
  findOrEnter(inst: Inst, isAvailable: (earlier: Inst, inst: Inst) => boolean): Inst {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = this.hashOf(inst) & mask;
    while (slots[slot] && !this.isSame(slots[slot] as Inst, inst)) slot = (slot + 1) & mask;
    const earlier = slots[slot] as Inst;
    if (earlier && isAvailable(earlier, inst)) return earlier;
    slots[slot] = inst;
    return NO_INST;
  }

  private hashOf(inst: Inst): number {
    const { ir } = this;
    const op = ir.op(inst);
    let hash = mixHash(op, ir.type(inst));
    if (isCommutative(op)) return mixHash(hash, mixHash(0, ir.arg(inst, 0)) + mixHash(0, ir.arg(inst, 1)));
    for (let i = 0, count = ir.argCount(inst); i < count; i++) hash = mixHash(hash, ir.arg(inst, i));
    return hash;
  }

  private isSame(a: Inst, b: Inst): boolean {
    const { ir } = this;
    const op = ir.op(a);
    const count = ir.argCount(a);
    if (op !== ir.op(b) || ir.type(a) !== ir.type(b) || count !== ir.argCount(b)) return false;
    let equal = 0;
    while (equal < count && ir.arg(a, equal) === ir.arg(b, equal)) equal++;
    const isSwapped = isCommutative(op) && ir.arg(a, 0) === ir.arg(b, 1) && ir.arg(a, 1) === ir.arg(b, 0);
    return (equal === count || isSwapped) && haveSameDecorations(ir, ir.id(a), ir.id(b));
  }
}
