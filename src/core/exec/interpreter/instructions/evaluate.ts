// Runs the optimizer's constant evaluator on values that may be undefined in part, or known only within a radius.
import { hasDecoration } from '../../../ir/decorations';
import { SetKind } from '../../../ir/extended-sets';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { coreOperation, glslOperation } from '../../../semantics/constants/evaluator';
import { allOnes, Shape, type Value } from '../../../semantics/values/values';
import { Decoration, FPFastMathMode, Op, type Glsl } from '../../../spirv/generated/enums';
import { componentOf, type DataType } from '../../shader/types';
import { filled } from '../state/program';
import type { Computation, Estimator } from '../state/rounding';
import type { NoteStandIn, Site } from '../state/site';
import { Cause, firstUndefined, isComposite, isPlain, Undefined, type Datum } from '../state/values';
import { standIn } from './stand-ins';

const { NotNaN, NotInf, NSZ, AllowContract, AllowReassoc } = FPFastMathMode;

type Description = Omit<Computation, 'lane' | 'operands'>;

function withLanes(whole: Description): Computation {
  const { type, operandTypes, operation, op } = whole;
  const isSplit = operation.ofScalars !== undefined || (op === Op.Bitcast && operandTypes[0].count === type.count);
  const { inst, glsl, isPrecise, keepsSpecialValues } = whole;
  const lanes = operandTypes.map((operand) => (operand.shape === Shape.Scalar ? operand : operand.parts[0]));
  const lane =
    isSplit && type.shape !== Shape.Scalar
      ? withLanes({ ...whole, type: type.parts[0], operandTypes: lanes })
      : undefined;
  const operands = operandTypes.map((operand) => ({ type: operand }));
  return { inst, op, glsl, operation, type, operandTypes, operands, lane, isPrecise, keepsSpecialValues };
}

export function computationOf(
  site: Site,
  { op, glsl, operation }: Pick<Computation, 'op' | 'glsl' | 'operation'>,
  type: DataType,
  operandTypes: readonly DataType[],
): Computation {
  const { ir, inst } = site;
  const controls = site.program.floatControls;
  const [id, width] = [ir.id(inst), componentOf(operandTypes[0]).width];
  const grants = (flag: FPFastMathMode): boolean => controls.grants(id, width, flag);
  const isFixed = hasDecoration(ir, id, Decoration.NoContraction) || ![AllowContract, AllowReassoc].some(grants);
  const isPrecise = isFixed && !controls.hasDirectedRounding(width) && !controls.flushesDenormals(width);
  const keepsSpecialValues = controls.preservesSpecialValues(width) || ![NotNaN, NotInf, NSZ].some(grants);
  return withLanes({ inst, op, glsl, operation, type, operandTypes, isPrecise, keepsSpecialValues });
}

/** A core operation as a part of a larger instruction. */
export function coreComputationOf(site: Site, op: Op, type: DataType, operands: readonly DataType[]): Computation {
  return computationOf(site, { op, glsl: undefined, operation: coreOperation(op)! }, type, operands);
}

export function glslComputationOf(site: Site, glsl: Glsl, type: DataType, operands: readonly DataType[]): Computation {
  return computationOf(site, { op: Op.ExtInst, glsl, operation: glslOperation(glsl)! }, type, operands);
}

/** Whether each component of the result is computed from the same one of each operand. */
export function worksByLane(ir: Module, inst: Inst): boolean {
  const isGlsl = ir.op(inst) === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl;
  return (isGlsl ? glslOperation(ir.literal(inst, 1)) : coreOperation(ir.op(inst)))?.ofScalars !== undefined;
}

/** On plain operands. Undefined where any part of the result is. */
export function computePlain(computation: Computation, values: readonly Datum[]): Datum | undefined {
  const { operation, type, operandTypes } = computation;
  if (operation.ofScalars && type.shape === Shape.Scalar)
    return operation.ofScalars(values as readonly bigint[], computation.operands, type) as Datum | undefined;
  const operands = values.map((value, i) => ({ type: operandTypes[i], value: value as Value }));
  return operation.compute(type, operands, []) as Datum | undefined;
}

export function evaluate(
  computation: Computation,
  values: readonly Datum[],
  estimator: Estimator | undefined,
  note?: NoteStandIn,
): Datum {
  const { lane, type, inst } = computation;
  if (lane) {
    const parts: Datum[] = [];
    for (let i = 0; i < type.count!; i++) {
      const scalars: Datum[] = [];
      for (const value of values) scalars.push(isComposite(value) ? value[i] : value);
      parts.push(evaluate(lane, scalars, estimator, note));
    }
    return parts;
  }
  if (values.every(isPlain) && !estimator?.bearsOn(computation)) {
    const result = computePlain(computation, values) ?? (note && standIn(computation, values, note));
    if (result !== undefined) return result;
  }
  const decided = absorbed(computation, values);
  if (decided !== undefined) return decided;
  const missing = firstUndefined(values);
  if (missing) return filled(type, () => missing);
  return estimator?.estimate(computation, values) ?? filled(type, () => new Undefined(Cause.Operands, inst));
}

/** An operand that decides the result, whatever the others are. */
function absorbed({ op, type }: Computation, values: readonly Datum[]): Datum | undefined {
  switch (op) {
    case Op.LogicalAnd:
    case Op.LogicalOr:
      return values.find((value) => value === (op === Op.LogicalOr));
    case Op.All:
    case Op.Any:
      return (values[0] as readonly Datum[]).find((value) => value === (op === Op.Any));
    case Op.BitwiseAnd:
    case Op.IMul:
      return values.find((value) => value === 0n);
    case Op.BitwiseOr:
      return values.find((value) => value === allOnes(type.width));
    default:
      return undefined;
  }
}
