import { integerValue } from '../../ir/constants';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { targetOf, elementTypeOf, pointeeOf, storageClassOf } from '../../ir/types';
import { Version } from '../../spirv/binary';
import { MemoryAccess, Op, StorageClass } from '../../spirv/generated/enums';
import { firstIndexOf, isVariable, TYPED_ACCESS_CHAINS, UNTYPED_ACCESS_CHAINS } from '../../spirv/opcodes';
import { describeBoth, describeType, storageName } from '../utils/describe';
import { declaredBy, expectOperand, expectResult, expectValueType, INT, POINTER } from '../utils/expectations';
import { isConstant, isCoreOp, type RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';
import { matchLogically } from './composites';

const TYPED_POINTER = declaredBy(Op.TypePointer, 'a typed pointer');
const READ_ONLY: ReadonlySet<StorageClass> = new Set([
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.PushConstant,
]);

function checkVariable(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  if (!expectResult(check, inst, TYPED_POINTER)) return;
  const storage: StorageClass = ir.literal(inst, 0);
  if (storage !== storageClassOf(ir, ir.type(inst)))
    return `the variable is in ${storageName(storage)} storage, but its type is ${describeType(ir, ir.type(inst))}`;
  if ((storage === StorageClass.Function) !== Boolean(ir.functionOf(inst))) {
    const place = storage === StorageClass.Function ? 'inside a function' : 'outside functions';
    return `a ${storageName(storage)} variable must be declared ${place}`;
  }
  if (ir.argCount(inst) < 2) return;
  const initializer = ir.arg(inst, 1);
  const op = ir.opOf(initializer);
  if (!isConstant(op) && !(isVariable(op) && !ir.functionOf(ir.def(initializer))))
    return `the initializer %${initializer} is neither a constant nor a global variable`;
  expectValueType(check, inst, initializer, pointeeOf(ir, ir.type(inst)), 'the variable that it initializes');
  return undefined;
}

/** An access through a physical pointer must say how it is aligned. */
function checkAlignment(check: Verification, inst: Inst, maskIndex: number): void {
  const { ir } = check;
  if (storageClassOf(ir, ir.typeOf(ir.arg(inst, 0))) !== StorageClass.PhysicalStorageBuffer) return;
  if (ir.argCount(inst) > maskIndex && ir.literal(inst, maskIndex) & MemoryAccess.Aligned) return;
  check.report(inst, 'an access to PhysicalStorageBuffer memory needs the Aligned operand');
}

function checkLoad(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (!expectOperand(check, inst, 0, POINTER)) return;
  const target = targetOf(ir, ir.arg(inst, 0));
  if (target) expectValueType(check, inst, ir.id(inst), target, "the pointer's target");
  checkAlignment(check, inst, 1);
}

function checkStore(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (!expectOperand(check, inst, 0, POINTER)) return;
  const [pointer, value] = [ir.arg(inst, 0), ir.arg(inst, 1)];
  const storage = storageClassOf(ir, ir.typeOf(pointer));
  if (READ_ONLY.has(storage))
    return check.report(inst, `%${pointer} points to ${storageName(storage)} storage, which is read-only`);
  const target = targetOf(ir, pointer);
  const isExcused = check.options.relaxStructStore && matchLogically(ir, target, ir.typeOf(value));
  if (target && !isExcused) expectValueType(check, inst, value, target, "the pointer's target");
  checkAlignment(check, inst, 2);
}

function checkCopy(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (!expectOperand(check, inst, 0, POINTER) || !expectOperand(check, inst, 1, POINTER)) return;
  const isSized = ir.op(inst) === Op.CopyMemorySized;
  const [to, from] = [targetOf(ir, ir.arg(inst, 0)), targetOf(ir, ir.arg(inst, 1))];
  if (isSized) {
    expectOperand(check, inst, 2, INT);
  } else if (to && from && to !== from) {
    const [source, target] = describeBoth(ir, from, to);
    check.report(inst, `the copy reads ${source}, but writes ${target}`);
  }
  if (ir.version < (Version.V1_4 as number) && hasSecondMask(ir, inst, isSized ? 3 : 2)) {
    check.report(inst, 'separate memory operands for the source of a copy need SPIR-V 1.4');
  }
}

function hasSecondMask(ir: Module, inst: Inst, first: number): boolean {
  if (ir.argCount(inst) <= first) return false;
  let next = first + (ir.literal(inst, first) & MemoryAccess.Aligned ? 2 : 1);
  while (next < ir.argCount(inst) && ir.isIdArg(inst, next)) next++;
  return next < ir.argCount(inst);
}

/** The type that the index operands lead to; NO_ID where they lead nowhere. */
function followIndices(check: Verification, inst: Inst, base: Id): Id {
  const { ir } = check;
  let type = base;
  for (let i = firstIndexOf(ir.op(inst)); i < ir.argCount(inst); i++) {
    if (!expectOperand(check, inst, i, INT)) return NO_ID;
    const index = ir.arg(inst, i);
    const member = ir.opOf(type) === Op.TypeStruct ? integerValue(ir, index) : 0;
    const element = member === undefined ? NO_ID : elementTypeOf(ir, type, member);
    if (!element) {
      if (isCoreOp(ir.opOf(type))) check.report(inst, indexFault(ir, type, index, member));
      return NO_ID;
    }
    type = element;
  }
  return type;
}

function indexFault(ir: Module, type: Id, index: Id, member: number | undefined): string {
  if (ir.opOf(type) !== Op.TypeStruct)
    return `the index %${index} is one too many: ${describeType(ir, type)} has no elements`;
  return member === undefined
    ? `the index %${index} into struct %${type} must be an OpConstant`
    : `struct %${type} has no member ${member}`;
}

function keepsStorageClass(check: Verification, inst: Inst, baseIndex: number): boolean {
  const { ir } = check;
  const [from, to] = [storageClassOf(ir, ir.typeOf(ir.arg(inst, baseIndex))), storageClassOf(ir, ir.type(inst))];
  if (from !== to)
    check.report(inst, `the base points to ${storageName(from)} storage, but the result to ${storageName(to)}`);
  return from === to;
}

function checkAccessChain(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  if (!expectResult(check, inst, TYPED_POINTER) || !expectOperand(check, inst, 0, TYPED_POINTER)) return;
  if (!keepsStorageClass(check, inst, 0)) return;
  const reached = followIndices(check, inst, targetOf(ir, ir.arg(inst, 0)));
  if (!reached || reached === pointeeOf(ir, ir.type(inst))) return;
  const [actual, declared] = describeBoth(ir, reached, pointeeOf(ir, ir.type(inst)));
  return `the indices lead to ${actual}, but the result points to ${declared}`;
}

function checkUntypedAccessChain(check: Verification, inst: Inst): void {
  if (!expectResult(check, inst, POINTER) || !expectOperand(check, inst, 1, POINTER)) return;
  if (keepsStorageClass(check, inst, 1)) followIndices(check, inst, check.ir.arg(inst, 0));
}

function checkArrayLength(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  if (!expectResult(check, inst, INT)) return;
  const isTyped = ir.op(inst) === Op.ArrayLength;
  const struct = isTyped ? targetOf(ir, ir.arg(inst, 0)) : ir.arg(inst, 0);
  const member = ir.literal(inst, isTyped ? 1 : 2);
  const isLastMember = ir.opOf(struct) === Op.TypeStruct && member === ir.argCount(ir.def(struct)) - 1;
  if (isLastMember && ir.opOf(elementTypeOf(ir, struct, member)) === Op.TypeRuntimeArray) return;
  return `member ${member} is not a runtime array at the end of a struct`;
}

export const MEMORY_RULES: RuleTable = [
  [[Op.Variable], checkVariable],
  [[Op.Load], checkLoad],
  [[Op.Store], checkStore],
  [[Op.CopyMemory, Op.CopyMemorySized], checkCopy],
  [TYPED_ACCESS_CHAINS, checkAccessChain],
  [UNTYPED_ACCESS_CHAINS, checkUntypedAccessChain],
  [[Op.ArrayLength, Op.UntypedArrayLengthKHR], checkArrayLength],
];
