import { mayHaveCapability } from '../../ir/capabilities';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { UNDEFINED_COMPONENT } from '../../ir/shuffles';
import { elementCountOf, elementTypeOf, scalarTypeOf } from '../../ir/types';
import { Capability, Op } from '../../spirv/generated/enums';
import { counted, describeType } from '../utils/describe';
import {
  ANY,
  componentCountOf,
  expectOperand,
  expectResult,
  expectValueType,
  INT,
  RESULT_COMPONENT,
  RESULT_TYPE,
  signature,
  such,
  VECTOR,
  type Expectation,
} from '../utils/expectations';
import { isCoreOp, type RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

const RESULT_PIECE: Expectation = {
  text: "the result's component type, or a vector of it",
  holds: (ir, type, inst) => scalarTypeOf(ir, type) === scalarTypeOf(ir, ir.type(inst)),
};
const VECTOR_LIKE_RESULT = such(VECTOR, "with the result's component type", (ir, type, inst) =>
  RESULT_PIECE.holds(ir, type, inst),
);
const VECTOR_OF_RESULTS = such(
  VECTOR,
  'of the result type',
  (ir, type, inst) => scalarTypeOf(ir, type) === ir.type(inst),
);
const NOT_VOID: Expectation = { text: 'the type of a value', holds: (ir, type) => ir.opOf(type) !== Op.TypeVoid };

/** One operand for each member, element, column or component of the result. */
export function checkConstituents(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const type = ir.type(inst);
  const op = ir.opOf(type);
  if (!isCoreOp(op) || isContinued(ir, inst) || isContinued(ir, ir.def(type))) return;
  if (op !== Op.TypeStruct && op !== Op.TypeArray && op !== Op.TypeMatrix && op !== Op.TypeVector)
    return `the result type must be a struct, array, matrix or vector, not ${describeType(ir, type)}`;
  const count = elementCountOf(ir, type);
  // The length of an array may be a specialization constant.
  if (count === undefined) return;
  if (count !== ir.argCount(inst))
    return `${describeType(ir, type)} takes ${counted(count, 'constituent')}, not ${ir.argCount(inst)}`;
  for (let i = 0; i < count; i++) {
    if (!expectValueType(check, inst, ir.arg(inst, i), elementTypeOf(ir, type, i), 'its place in the result')) break;
  }
  return undefined;
}

/** Whether more operands follow in an instruction of SPV_INTEL_long_composites. */
function isContinued(ir: Module, inst: Inst): boolean {
  const next = ir.op(ir.next(inst));
  return next >= Op.TypeStructContinuedINTEL && next <= Op.CompositeConstructContinuedINTEL;
}

function checkConstruct(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const type = ir.type(inst);
  if (ir.opOf(type) !== Op.TypeVector) return checkConstituents(check, inst);
  let components = 0;
  for (let i = 0; i < ir.argCount(inst); i++) {
    if (!expectOperand(check, inst, i, RESULT_PIECE)) return;
    components += componentCountOf(ir, ir.typeOf(ir.arg(inst, i)));
  }
  if (components !== componentCountOf(ir, type))
    return `the operands make ${counted(components, 'component')}, but the result is ${describeType(ir, type)}`;
  const isTooShort = ir.argCount(inst) < 2 && !mayHaveCapability(ir, Capability.LongVectorEXT);
  return isTooShort && 'a vector must be constructed from at least two operands';
}

/** The type that the literal indices after operand `composite` lead to; NO_ID where they lead nowhere. */
function followIndices(check: Verification, inst: Inst, composite: number): Id {
  const { ir } = check;
  let type = ir.typeOf(ir.arg(inst, composite));
  if (ir.argCount(inst) === composite + 1) {
    check.report(inst, 'at least one index is needed');
    return NO_ID;
  }
  for (let i = composite + 1; i < ir.argCount(inst); i++) {
    const index = ir.literal(inst, i);
    const element = elementTypeOf(ir, type, index);
    if (!element || index >= (elementCountOf(ir, type) ?? Infinity)) {
      if (isCoreOp(ir.opOf(type))) check.report(inst, `${describeType(ir, type)} has no element at index ${index}`);
      return NO_ID;
    }
    type = element;
  }
  return type;
}

// In an OpSpecConstantOp, the operands of these three start at 1.

function checkExtract(check: Verification, inst: Inst, first = 0): void {
  const element = followIndices(check, inst, first);
  if (element) expectValueType(check, inst, check.ir.id(inst), element, 'the extracted element');
}

function checkInsert(check: Verification, inst: Inst, first = 0): void {
  if (!expectOperand(check, inst, first + 1, RESULT_TYPE)) return;
  const element = followIndices(check, inst, first + 1);
  if (element) expectValueType(check, inst, check.ir.arg(inst, first), element, 'the element that it replaces');
}

function checkShuffle(check: Verification, inst: Inst, first = 0): Fault {
  const { ir } = check;
  if (!expectResult(check, inst, VECTOR)) return;
  let available = 0;
  for (const index of [first, first + 1]) {
    if (!expectOperand(check, inst, index, VECTOR_LIKE_RESULT)) return;
    available += componentCountOf(ir, ir.typeOf(ir.arg(inst, index)));
  }
  const picked: number[] = ir.args(inst, first + 2);
  const stray = picked.find((component) => component >= available && component !== UNDEFINED_COMPONENT);
  if (picked.length !== componentCountOf(ir, ir.type(inst)))
    return `the shuffle picks ${counted(picked.length, 'component')}, but the result is ${describeType(ir, ir.type(inst))}`;
  return stray !== undefined && `component ${stray} is out of range: the two vectors have ${available}`;
}

function checkSpecConstantOp(check: Verification, inst: Inst): Fault {
  const op: Op = check.ir.literal(inst, 0);
  if (op === Op.CompositeExtract) checkExtract(check, inst, 1);
  else if (op === Op.CompositeInsert) checkInsert(check, inst, 1);
  return op === Op.VectorShuffle && checkShuffle(check, inst, 1);
}

/**
 * Whether two types differ only in the identity and the decorations of their structs and arrays. OpCopyLogical also
 * needs the two arrays of a pair to take their length from one constant.
 */
export function matchLogically(ir: Module, a: Id, b: Id, sharesLengths = false): boolean {
  const seen = new Set<number>();
  const pending: [Id, Id][] = [[a, b]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [x, y] = pair;
    if (x === y || seen.has(x * ir.bound + y)) continue;
    seen.add(x * ir.bound + y);
    const op = ir.opOf(x);
    if ((op !== Op.TypeStruct && op !== Op.TypeArray) || op !== ir.opOf(y)) return false;
    const count = elementCountOf(ir, x);
    if (count !== elementCountOf(ir, y)) return false;
    if (sharesLengths && op === Op.TypeArray && ir.arg(ir.def(x), 1) !== ir.arg(ir.def(y), 1)) return false;
    const parts = op === Op.TypeStruct ? ir.argCount(ir.def(x)) : 1;
    for (let i = 0; i < parts; i++) pending.push([elementTypeOf(ir, x, i), elementTypeOf(ir, y, i)]);
  }
  return true;
}

const LOGICAL_TWIN: Expectation = {
  text: "another struct or array type with the result's shape and length constants",
  holds: (ir, type, inst) => type !== ir.type(inst) && matchLogically(ir, type, ir.type(inst), true),
};

export const COMPOSITE_RULES: RuleTable = [
  [[Op.CompositeConstruct], checkConstruct],
  [[Op.CompositeExtract], checkExtract],
  [[Op.CompositeInsert], checkInsert],
  [[Op.VectorShuffle], checkShuffle],
  [[Op.SpecConstantOp], checkSpecConstantOp],
  [[Op.VectorExtractDynamic], signature(ANY, [VECTOR_OF_RESULTS, INT])],
  [[Op.VectorInsertDynamic], signature(VECTOR, [RESULT_TYPE, RESULT_COMPONENT, INT])],
  [[Op.CopyObject, Op.Undef], signature(NOT_VOID, [RESULT_TYPE])],
  [[Op.CopyLogical], signature(ANY, [LOGICAL_TWIN])],
];
