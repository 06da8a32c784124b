import { SetKind } from '../../ir/extended-sets';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import { FIRST_GLSL_CODE, type Code } from '../codes';
import { FloatControls } from '../float-controls';
import { Accuracy, type Operation } from '../operations/operation';
import { decodeFloat, isDenormal } from '../values/floats';
import {
  Domain,
  isList,
  partOf,
  partTypeOf,
  sameValue,
  scalarsOf,
  Shape,
  type TypedValue,
  type Value,
  type ValueType,
} from '../values/values';
import { ConstantPool, type Constant } from './constant-pool';
import { coreOperation, glslOperation } from './evaluator';

export type { Constant };

type Lookup = (id: Id) => Constant | undefined;

/** An insert copies every composite on its path, so a chain of them into a long one would take quadratic time. */
const MAX_COPIED_PARTS = 64;

export function sameConstant(a: Constant, b: Constant): boolean {
  return a.type === b.type && sameValue(a.value, b.value);
}

export function asBoolean({ value }: Constant): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

/** The bits of a scalar number, as an unsigned integer. */
export function asInteger({ value }: Constant): bigint | undefined {
  return typeof value === 'bigint' ? value : undefined;
}

/** A scalar, or what all components of a vector are. */
export function asScalar({ value }: Constant): bigint | boolean | undefined {
  if (typeof value !== 'object') return value;
  if (!isList(value) || typeof value[0] === 'object') return undefined;
  return value.every((component) => component === value[0]) ? value[0] : undefined;
}

/** Evaluates a module's instructions where the result is what a device would be right to compute. One serves one pass. */
export class ConstantFolder extends ConstantPool {
  readonly floatControls = new FloatControls(this.ir);
  private readonly declared: Lookup = (id) => this.constantOf(id);

  /** The result of an instruction, if `operand` knows all of its operands. */
  evaluate(inst: Inst, operand: Lookup = this.declared): Constant | undefined {
    const { ir } = this;
    const op = ir.op(inst);
    if (op !== Op.ExtInst) return this.evaluateFrom(inst, 0, coreOperation(op), operand);
    if (ir.setKind(inst) !== SetKind.Glsl) return undefined;
    return this.evaluateFrom(inst, 2, glslOperation(ir.literal(inst, 1)), operand);
  }

  /** The result of an OpSpecConstantOp whose operands can no longer be specialized. */
  evaluateSpecOperation(inst: Inst, operand: Lookup = this.declared): Constant | undefined {
    return this.evaluateFrom(inst, 1, coreOperation(this.ir.literal(inst, 0)), operand);
  }

  /** The result of an undecorated instruction that need not exist. */
  compute(code: Code, type: Id, operands: readonly Constant[]): Constant | undefined {
    const operation = code < FIRST_GLSL_CODE ? coreOperation(code) : glslOperation(code - FIRST_GLSL_CODE);
    return operation && this.apply(operation, NO_ID, type, operands, []);
  }

  private evaluateFrom(
    inst: Inst,
    first: number,
    operation: Operation | undefined,
    lookup: Lookup,
  ): Constant | undefined {
    const { ir } = this;
    if (!operation) return undefined;
    const operands: Constant[] = [];
    let index = first;
    for (const count = ir.argCount(inst); index < count && ir.isIdArg(inst, index); index++) {
      const operand = lookup(ir.arg(inst, index));
      if (!operand) return undefined;
      operands.push(operand);
    }
    return this.apply(operation, ir.id(inst), ir.type(inst), operands, ir.args(inst, index));
  }

  private apply(
    operation: Operation,
    result: Id,
    typeId: Id,
    constants: readonly Constant[],
    literals: readonly number[],
  ): Constant | undefined {
    const type = this.types.of(typeId);
    if (!type || this.floatControls.hasSpecialConversion(result)) return undefined;
    const operands: TypedValue[] = [];
    for (const constant of constants) {
      const operandType = this.types.of(constant.type);
      if (!operandType) return undefined;
      operands.push({ type: operandType, value: constant.value });
    }
    if (operation === coreOperation(Op.CompositeInsert) && !isCheapToCopy(type, literals)) return undefined;
    // Unless a shader asks for infinities to be kept, a device may give anything here.
    if (operation === coreOperation(Op.FDiv) && floatsIn(operands[1]).includes(0)) return undefined;
    const value = operation.compute(type, operands, literals);
    if (value === undefined) return undefined;
    const isSure =
      operation.accuracy === Accuracy.Bitwise || this.holdsOnDevice(operation, result, { type, value }, operands);
    return isSure ? { type: typeId, value } : undefined;
  }

  /** Whether the module's float environment allows the result that the evaluator's gave. */
  private holdsOnDevice(operation: Operation, id: Id, result: TypedValue, operands: readonly TypedValue[]): boolean {
    const controls = this.floatControls;
    const { accuracy } = operation;
    const results = membersOf(result);
    // Which NaN comes out is the device's choice.
    if (results.some((member) => floatsIn(member).includes(NaN))) return false;
    // The device need not divide exactly either, and the other shader may leave the operation to it.
    const mayDiffer = accuracy === Accuracy.Approximate || operation === coreOperation(Op.FDiv);
    if (mayDiffer && id && controls.feedsInvariant(this.ir.def(id))) return false;
    if (accuracy === Accuracy.Approximate) {
      const isPrecise = controls.isPrecise(
        id,
        (operands.find(({ type }) => type.domain === Domain.Float) ?? result).type.width,
      );
      return !isPrecise && !controls.flushesDenormals(~0) && !controls.hasDirectedRounding(~0);
    }
    if (accuracy === Accuracy.Rounded && controls.hasDirectedRounding(result.type.width)) return false;
    const isFlushed = (typed: TypedValue): boolean =>
      controls.flushesDenormals(typed.type.width) && floatsIn(typed).some((x) => isDenormal(x, typed.type.width));
    return !operands.some(isFlushed) && !results.some(isFlushed);
  }
}

function isCheapToCopy(type: ValueType | undefined, path: readonly number[]): boolean {
  for (const index of path) {
    if (!type || (type.count ?? Infinity) > MAX_COPIED_PARTS) return false;
    type = partTypeOf(type, index);
  }
  return true;
}

function membersOf({ type, value }: TypedValue): TypedValue[] {
  if (type.shape !== Shape.Struct) return [{ type, value }];
  return type.parts.map((member, i) => ({ type: member, value: partOf(type, value, i) as Value }));
}

/** The numbers in a float scalar, vector or matrix; none for any other type. */
export function floatsIn({ type, value }: TypedValue): number[] {
  return type.domain === Domain.Float ? scalarsOf(value).map((bits) => decodeFloat(bits as bigint, type.width)) : [];
}
