import { coreOperation, glslOperation } from '../../../semantics/constants/evaluator';
import { Domain, type Value } from '../../../semantics/values/values';
import { SetKind } from '../../../ir/extended-sets';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { filled } from '../state/program';
import type { Scope, Site } from '../state/site';
import { componentOf, isPointer, partOf, type DataType } from '../../shader/types';
import { bitsOf, Cause, Estimate, isComposite, leavesOf, Undefined, type Datum, type Scalar } from '../state/values';
import { computationOf, evaluate } from './evaluate';
import { openClTwinOf } from './opencl';

type Compute = (scope: Scope) => Datum;
type List = readonly Datum[];

/** These only move scalars about, so the evaluator need not understand the scalars. */
const MOVES: readonly Op[] = [Op.CopyObject, Op.CopyLogical, Op.ExpectKHR, Op.CompositeInsert, Op.Transpose];

/** Compiles an instruction whose result follows from its operands alone. */
export function compilePure(site: Site): Compute | undefined {
  const { op, type, inst } = site;
  const positions = site.operands();
  const slots = positions.map((i) => site.slot(i));
  const operandTypes = positions.map((i) => site.typeAt(i));
  const literals = site.literals(positions.length);
  const operandsIn = ({ registers }: Scope): Datum[] => slots.map((slot) => registers[slot]);
  const undefinedBy = (cause: Cause, of = type): Datum => filled(of, () => new Undefined(cause, inst));
  if (MOVES.includes(op)) {
    const { compute } = coreOperation(op)!;
    return ({ registers }) => {
      const operands = slots.map((slot, i) => ({ type: operandTypes[i], value: registers[slot] as Value }));
      return (compute(type, operands, literals) as Datum | undefined) ?? undefinedBy(Cause.OutOfRange);
    };
  }
  switch (op) {
    case Op.Undef:
    case Op.PoisonKHR: {
      const value = undefinedBy(Cause.Declared);
      return () => value;
    }
    case Op.ArithmeticFenceEXT:
    case Op.FreezeKHR:
      return ({ registers }) => registers[slots[0]];
    case Op.CompositeExtract:
      return ({ registers }) => {
        let part = registers.at(slots[0]);
        for (const index of literals) if (part !== undefined && isComposite(part)) part = part.at(index);
        return part ?? undefinedBy(Cause.OutOfRange);
      };
    case Op.CompositeConstruct:
      return (scope) => {
        const parts = operandsIn(scope);
        const whole = parts.length === type.count ? parts : leavesOf(parts);
        return whole.length === type.count ? whole : undefinedBy(Cause.Unsupported);
      };
    case Op.CompositeConstructReplicateEXT:
      return ({ registers }) => new Array<Datum>(type.count!).fill(registers[slots[0]]);
    case Op.VectorShuffle: {
      const unpicked = undefinedBy(Cause.Declared, type.parts[0]);
      return ({ registers }) => {
        const [first, second] = [registers[slots[0]] as List, registers[slots[1]] as List];
        return literals.map((pick) => first.at(pick) ?? second.at(pick - first.length) ?? unpicked);
      };
    }
    case Op.VectorExtractDynamic:
    case Op.VectorInsertDynamic:
      return ({ registers, estimator }) => {
        const [vector, given] = [registers[slots[0]] as List, registers[slots.at(-1)!]];
        const index = given instanceof Estimate ? estimator!.settle(given) : given;
        if (index instanceof Undefined) return filled(type, () => index);
        if (Number(index) >= vector.length) return undefinedBy(Cause.OutOfRange);
        return op === Op.VectorExtractDynamic ? vector[Number(index)] : vector.with(Number(index), registers[slots[1]]);
      };
    case Op.Select:
      return (scope) => select(type, operandsIn(scope), scope);
    default:
  }
  const which = operationOf(site);
  if (!which || [type, ...operandTypes].some(isPointer)) return undefined;
  const computation = computationOf(site, which, type, operandTypes);
  return (scope) => evaluate(computation, operandsIn(scope), scope.estimator, scope.noteStandIn);
}

function operationOf(site: Site): Parameters<typeof computationOf>[1] | undefined {
  const { ir, inst, op } = site;
  let glsl = op === Op.FmaKHR ? Glsl.Fma : undefined;
  if (op === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl) glsl = ir.literal(inst, 1);
  if (op === Op.ExtInst && ir.setKind(inst) === SetKind.OpenCl) glsl = openClTwinOf(site);
  const operation = glsl === undefined ? coreOperation(op) : glslOperation(glsl);
  // The evaluator always rounds to nearest, and wraps.
  const isSpecial = site.program.floatControls.hasSpecialConversion(ir.id(inst));
  return operation && (!isSpecial || componentOf(site.type).domain === Domain.Float)
    ? { op, glsl, operation }
    : undefined;
}

function select(type: DataType, [condition, a, b]: List, scope: Scope): Datum {
  if (typeof condition === 'boolean') return condition ? a : b;
  if (isComposite(a)) {
    const conditionAt = (i: number): Datum => (isComposite(condition) ? condition[i] : condition);
    return a.map((part, i) => select(partOf(type, i), [conditionAt(i), part, (b as List)[i]], scope));
  }
  if (a === b) return a;
  if (condition instanceof Estimate) return scope.estimator!.blur((bitsOf(condition) ? a : b) as Scalar, type);
  return condition;
}
