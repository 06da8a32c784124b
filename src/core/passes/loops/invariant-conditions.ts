// What must be known of a condition before it may be tested in front of its loop.
import { integerValue } from '../../ir/constants';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf } from '../../ir/types';
import { codeOf, FLOAT_COMPARISONS, glsl, INTEGER_COMPARISONS, SHIFTS, type Code } from '../../semantics/codes';
import { Effect, effectOf } from '../../semantics/effects';
import { CLAIMS } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { mayMove } from '../../semantics/obligations';
import { storageOf } from '../../semantics/pointers';
import { statedOn } from '../../semantics/stated';
import { Glsl, Op, StorageClass } from '../../spirv/generated/enums';
import { isFixedConstant, isPlainAccessChain, isSpecConstant, isVariable, range } from '../../spirv/opcodes';

/** No question looks at more values than this, so each costs a constant. */
const MAX_VALUES = 48;

/** These give a defined result for any defined operands. */
const TOTAL: ReadonlySet<Code> = new Set([
  ...range(Op.CompositeConstruct, Op.Transpose),
  ...range(Op.ConvertSToF, Op.FConvert),
  ...range(Op.SNegate, Op.FMul),
  ...range(Op.VectorTimesScalar, Op.Dot),
  ...range(Op.Any, Op.IsInf),
  ...range(Op.LogicalEqual, Op.Select),
  ...range(Op.BitwiseOr, Op.Not),
  ...INTEGER_COMPARISONS,
  ...FLOAT_COMPARISONS,
  ...[Op.Bitcast, Op.BitCount, Op.Phi],
  ...[Glsl.FAbs, Glsl.SAbs, Glsl.Floor, Glsl.UMin, Glsl.SMin, Glsl.UMax, Glsl.SMax].map(glsl),
]);

const BOUND_STORAGE = [StorageClass.Uniform, StorageClass.PushConstant, StorageClass.StorageBuffer];

function operandsOf(ir: Module, inst: Inst): Inst[] {
  return ir.idArgs(inst).flatMap((id) => (ir.typeOf(id) ? ir.def(id) : []));
}

/** The first of the values behind `id`, itself included, that fails a test. NO_INST if all pass. */
function firstFailing(ir: Module, id: Id, test: (inst: Inst) => boolean): Inst {
  const values = new Set([ir.def(id)]);
  for (const inst of values) {
    if (values.size > MAX_VALUES || !test(inst)) return inst;
    for (const operand of operandsOf(ir, inst)) values.add(operand);
  }
  return NO_INST;
}

function isGlobalValue(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  return isFixedConstant(op) || isSpecConstant(op) || (isVariable(op) && !ir.functionOf(inst));
}

/** What may make a value differ between the invocations of a draw or a dispatch, or NO_INST. */
export function varyingSourceOf(ir: Module, id: Id): Inst {
  return firstFailing(ir, id, (inst) => {
    if (!ir.blockOf(inst)) return isGlobalValue(ir, inst);
    if (effectOf(ir, inst) > Effect.Guarded || ir.op(inst) === Op.Undef) return false;
    return ir.op(inst) !== Op.Load || BOUND_STORAGE.includes(storageOf(ir, ir.arg(inst, 0)));
  });
}

/** What may make a value undefined, or NO_INST. */
export function undefinedSourceOf(ir: Module, id: Id): Inst {
  return firstFailing(ir, id, (inst) => {
    const op = ir.op(inst);
    if (op === Op.SpecConstantOp) return isTotal(ir, ir.literal(inst, 0), inst);
    if (!ir.blockOf(inst)) return isGlobalValue(ir, inst);
    if (statedOn(ir, ir.id(inst)) & (CLAIMS | Obligation.FastMath | Obligation.Opaque)) return false;
    if (op === Op.Load) return [...BOUND_STORAGE, StorageClass.Input].includes(storageOf(ir, ir.arg(inst, 0)));
    if (isPlainAccessChain(op)) return ir.args(inst, 1).every((index) => integerValue(ir, index) !== undefined);
    return isTotal(ir, codeOf(ir, inst), inst);
  });
}

function isTotal(ir: Module, code: Code, inst: Inst): boolean {
  if (!SHIFTS.includes(code)) return TOTAL.has(code);
  const count = integerValue(ir, ir.arg(inst, ir.argCount(inst) - 1)) ?? -1;
  return count >= 0 && count < bitWidthOf(ir, ir.type(inst));
}

/** The instructions of a loop that compute `id` from what is `isGiven`, operands first. Undefined if some cannot move. */
export function movableSliceOf(ir: Module, id: Id, isGiven: (def: Inst) => boolean): Inst[] | undefined {
  const slice = new Set<Inst>();
  let room = MAX_VALUES;
  const visit = (inst: Inst): boolean => {
    if (slice.has(inst) || isGiven(inst)) return true;
    if (room-- <= 0 || !mayMove(ir, inst) || !operandsOf(ir, inst).every(visit)) return false;
    slice.add(inst);
    return true;
  };
  return visit(ir.def(id)) ? [...slice] : undefined;
}
