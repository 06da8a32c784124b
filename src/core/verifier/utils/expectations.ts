import { Op } from '../../spirv/generated/enums';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf, isPointerType, scalarTypeOf } from '../../ir/types';
import { describeBoth, describeOp, describeType } from './describe';
import { isConstant, type Rule } from './rules';
import type { Verification } from './verification';

/** What the type of an instruction's operand or result has to be. */
export interface Expectation {
  /** Completes "must be". */
  readonly text: string;
  holds(ir: Module, type: Id, inst: Inst): boolean;
}

/** 1 for all that is not a vector. */
export function componentCountOf(ir: Module, type: Id): number {
  return ir.opOf(type) === Op.TypeVector ? ir.literal(ir.def(type), 1) : 1;
}

export function declaredBy(op: Op, text: string): Expectation {
  return { text, holds: (ir, type) => ir.opOf(type) === op };
}

function scalarOrVectorOf(op: Op, text: string): Expectation {
  return { text, holds: (ir, type) => ir.opOf(scalarTypeOf(ir, type)) === op };
}

function vectorOf(op: Op, text: string): Expectation {
  return { text, holds: (ir, type) => ir.opOf(type) === Op.TypeVector && ir.opOf(scalarTypeOf(ir, type)) === op };
}

/** Narrows an expectation. The test sees only types that meet it. */
export function such(base: Expectation, text: string, test: Expectation['holds']): Expectation {
  return {
    text: `${base.text} ${text}`,
    holds: (ir, type, inst) => base.holds(ir, type, inst) && test(ir, type, inst),
  };
}

export function either(a: Expectation, b: Expectation): Expectation {
  return {
    text: `${a.text}, or ${b.text}`,
    holds: (ir, type, inst) => a.holds(ir, type, inst) || b.holds(ir, type, inst),
  };
}

export const ANY: Expectation = { text: 'any type', holds: () => true };
export const BOOL = declaredBy(Op.TypeBool, 'a boolean scalar');
export const INT = declaredBy(Op.TypeInt, 'an integer scalar');
export const FLOAT = declaredBy(Op.TypeFloat, 'a float scalar');
export const VECTOR = declaredBy(Op.TypeVector, 'a vector');
export const MATRIX = declaredBy(Op.TypeMatrix, 'a matrix');
export const BOOLS = scalarOrVectorOf(Op.TypeBool, 'a boolean scalar or vector');
export const INTS = scalarOrVectorOf(Op.TypeInt, 'an integer scalar or vector');
export const FLOATS = scalarOrVectorOf(Op.TypeFloat, 'a float scalar or vector');
export const BOOL_VECTOR = vectorOf(Op.TypeBool, 'a boolean vector');
export const INT_VECTOR = vectorOf(Op.TypeInt, 'an integer vector');
export const FLOAT_VECTOR = vectorOf(Op.TypeFloat, 'a float vector');
export const POINTER: Expectation = { text: 'a pointer', holds: isPointerType };

export const UINTS: Expectation = {
  text: 'an unsigned integer scalar or vector',
  holds: (ir, type, inst) => INTS.holds(ir, type, inst) && ir.literal(ir.def(scalarTypeOf(ir, type)), 1) === 0,
};

export const RESULT_TYPE: Expectation = { text: 'the result type', holds: (ir, type, inst) => type === ir.type(inst) };

export const RESULT_COMPONENT: Expectation = {
  text: "the result's component type",
  holds: (ir, type, inst) => type === scalarTypeOf(ir, ir.type(inst)),
};

export function withResultCount(base: Expectation): Expectation {
  return such(base, 'with as many components as the result', (ir, type, inst) => {
    return componentCountOf(ir, type) === componentCountOf(ir, ir.type(inst));
  });
}

export function withCount(base: Expectation, count: number): Expectation {
  return such(base, `with ${count} components`, (ir, type) => componentCountOf(ir, type) === count);
}

export function withWidth(base: Expectation, bits: number): Expectation {
  return such(base, `of ${bits} bits`, (ir, type) => bitWidthOf(ir, type) === bits);
}

/** Integer operands may differ from the result in signedness alone. */
export const INTS_LIKE_RESULT = such(INTS, "with the result's width and component count", (ir, type, inst) => {
  const result = ir.type(inst);
  return componentCountOf(ir, type) === componentCountOf(ir, result) && bitWidthOf(ir, type) === bitWidthOf(ir, result);
});

/** Extensions let ordinary instructions take these types, by rules of their own. */
function isUnmodelledType(ir: Module, type: Id): boolean {
  const op = ir.opOf(type);
  return (
    op === Op.TypeCooperativeMatrixKHR ||
    op === Op.TypeCooperativeMatrixNV ||
    op === Op.TypeVectorIdEXT ||
    op === Op.TypeTensorARM
  );
}

export function involvesUnmodelledType(ir: Module, inst: Inst): boolean {
  return isUnmodelledType(ir, ir.type(inst)) || ir.idArgs(inst).some((id) => isUnmodelledType(ir, ir.typeOf(id)));
}

// Each of these returns whether the expectation holds, so that a rule can stop at its first fault.

export function expectResult(check: Verification, inst: Inst, expected: Expectation): boolean {
  const { ir } = check;
  if (expected.holds(ir, ir.type(inst), inst)) return true;
  if (involvesUnmodelledType(ir, inst)) return false;
  check.report(
    inst,
    `the result type of ${describeOp(ir, inst)} must be ${expected.text}, not ${describeType(ir, ir.type(inst))}`,
  );
  return false;
}

export function expectOperand(check: Verification, inst: Inst, index: number, expected: Expectation): boolean {
  const { ir } = check;
  const id = ir.arg(inst, index);
  if (expected.holds(ir, ir.typeOf(id), inst)) return true;
  if (involvesUnmodelledType(ir, inst)) return false;
  const result = expected.text.includes('result') ? `; the result is ${describeType(ir, ir.type(inst))}` : '';
  check.report(
    inst,
    `the type of %${id} is ${describeType(ir, ir.typeOf(id))}, but ${describeOp(ir, inst)} needs ${expected.text}${result}`,
  );
  return false;
}

/** `source` names what the type comes from, such as "the pointer's target". */
export function expectValueType(check: Verification, inst: Inst, value: Id, type: Id, source: string): boolean {
  const { ir } = check;
  if (ir.typeOf(value) === type) return true;
  const [actual, wanted] = describeBoth(ir, ir.typeOf(value), type);
  check.report(inst, `the type of %${value} is ${actual}, but ${source} is ${wanted}`);
  return false;
}

export function expectConstant(check: Verification, inst: Inst, index: number, role: string): boolean {
  const id = check.ir.arg(inst, index);
  if (isConstant(check.ir.opOf(id))) return true;
  check.report(inst, `the ${role} of ${describeOp(check.ir, inst)} must be a constant, and %${id} is not`);
  return false;
}

/** A rule from the expectations for the result and for the operands from `first` on. */
export function signature(result: Expectation, operands: readonly Expectation[], first = 0): Rule {
  return (check, inst) => {
    if (!expectResult(check, inst, result)) return;
    const count = Math.min(operands.length, check.ir.argCount(inst) - first);
    for (let i = 0; i < count; i++) if (!expectOperand(check, inst, first + i, operands[i])) return;
  };
}
