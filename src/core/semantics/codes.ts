import { SetKind } from '../ir/extended-sets';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { Glsl, Op } from '../spirv/generated/enums';
import { range } from '../spirv/opcodes';
import { toleratesAnyOperands } from './obligations';

/** An opcode, or an instruction of GLSL.std.450 as `glsl` numbers it. */
export type Code = number;

export const FIRST_GLSL_CODE = 0x10000;

export function glsl(instruction: Glsl): Code {
  return FIRST_GLSL_CODE + instruction;
}

export function codeOf(ir: Module, inst: Inst): Code {
  const op = ir.op(inst);
  return op === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl ? glsl(ir.literal(inst, 1)) : op;
}

/** Counts from the first operand of the operation, also in an extended instruction. */
export function operandOf(ir: Module, inst: Inst, index: number): Id {
  return ir.arg(inst, ir.op(inst) === Op.ExtInst ? index + 2 : index);
}

export const INTEGER_COMPARISONS: readonly Code[] = range(Op.IEqual, Op.SLessThanEqual);
export const FLOAT_COMPARISONS: readonly Code[] = range(Op.FOrdEqual, Op.FUnordGreaterThanEqual);
export const SHIFTS: readonly Code[] = range(Op.ShiftRightLogical, Op.ShiftLeftLogical);

/** Operations that compute each component of their result from the same component of their vector operands. */
export const COMPONENTWISE: ReadonlySet<Code> = new Set([
  ...range(Op.ConvertFToU, Op.QuantizeToF16),
  ...range(Op.SNegate, Op.VectorTimesScalar),
  ...range(Op.LogicalEqual, Op.Select),
  ...INTEGER_COMPARISONS,
  ...FLOAT_COMPARISONS,
  ...range(Op.ShiftRightLogical, Op.BitCount),
  ...range(glsl(Glsl.Round), glsl(Glsl.InverseSqrt)),
  ...range(glsl(Glsl.FMin), glsl(Glsl.FMix)),
  ...range(glsl(Glsl.Step), glsl(Glsl.Fma)),
  ...range(glsl(Glsl.NMin), glsl(Glsl.NClamp)),
]);

/** Whether a component of an operand that has as many as the result matters to nothing but that component of it. */
export function keepsComponentsApart(ir: Module, inst: Inst): boolean {
  const code = codeOf(ir, inst);
  // One component that divides by zero or overflows can make the whole invocation undefined.
  if (!toleratesAnyOperands(ir, inst)) return false;
  switch (code) {
    case Op.Phi:
    case Op.CopyObject:
    case Op.Bitcast:
    case Op.MatrixTimesScalar:
    case Op.IsNan:
    case Op.IsInf:
      return true;
    default:
      return COMPONENTWISE.has(code) || (code >= Op.DPdx && code <= Op.FwidthCoarse);
  }
}

export function isInterpolation(ir: Module, inst: Inst): boolean {
  const code = codeOf(ir, inst);
  return code >= glsl(Glsl.InterpolateAtCentroid) && code <= glsl(Glsl.InterpolateAtOffset);
}
