import { SetKind } from '../../ir/extended-sets';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { toleratesAnyOperands } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { COMPONENTWISE } from '../../rules/table/componentwise';
import { glsl } from '../../rules/simplification';

/** Whether a component of an operand that has as many as the result matters to nothing but that component of it. */
export function keepsComponentsApart(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  // One component that divides by zero or overflows can make the whole invocation undefined.
  if (!toleratesAnyOperands(ir, inst)) return false;
  switch (op) {
    case Op.ExtInst:
      return ir.setKind(inst) === SetKind.Glsl && COMPONENTWISE.has(glsl(ir.literal(inst, 1)));
    case Op.Phi:
    case Op.CopyObject:
    case Op.Bitcast:
    case Op.MatrixTimesScalar:
    case Op.IsNan:
    case Op.IsInf:
      return true;
    default:
      return COMPONENTWISE.has(op) || (op >= Op.DPdx && op <= Op.FwidthCoarse);
  }
}
