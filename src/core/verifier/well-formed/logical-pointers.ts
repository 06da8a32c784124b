import { AddressingModel, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { hasUnknownCapability } from '../../ir/capabilities';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { isPointerType, isVariablePointerType, pointeeOf, storageClassOf } from '../../ir/types';
import { isCoreOp } from '../utils/rules';
import type { Verification } from '../utils/verification';

/** These make a logical pointer whose target is known without running the shader. */
const STATIC_SOURCES: ReadonlySet<Op> = new Set([
  Op.Variable,
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.FunctionParameter,
  Op.ImageTexelPointer,
  Op.CopyObject,
  Op.Undef,
]);
const VARIABLE_SOURCES: ReadonlySet<Op> = new Set([
  Op.Select,
  Op.Phi,
  Op.FunctionCall,
  Op.PtrAccessChain,
  Op.Load,
  Op.ConstantNull,
  Op.Function,
]);
const PASSABLE: ReadonlySet<StorageClass> = new Set([
  StorageClass.UniformConstant,
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Workgroup,
  StorageClass.AtomicCounter,
]);

/** A pointer without an address may be made, kept and passed only in a few ways. */
export function checkLogicalPointers(check: Verification): void {
  const { ir } = check;
  if (hasUnknownCapability(ir)) return;
  const pointers = logicalPointerTypes(ir);
  for (const inst of check.instructions) {
    if (!pointers.has(ir.type(inst))) continue;
    const fault = sourceFault(ir, inst);
    if (fault) check.report(inst, fault);
    if (fault || ir.op(inst) === Op.Function) continue;
    for (const user of ir.users(ir.id(inst))) check.report(user, useFault(check, user, ir.id(inst)));
  }
  checkPointersInMemory(check, pointers);
}

export function logicalPointerTypes(ir: Module): Set<Id> {
  const ids = ir.section(Section.Globals).map((inst) => ir.id(inst));
  return new Set(
    ids.filter((id) => isPointerType(ir, id) && storageClassOf(ir, id) !== StorageClass.PhysicalStorageBuffer),
  );
}

function describePointer(ir: Module, type: Id): string {
  return `a pointer to ${enumerantName(Kind.StorageClass, storageClassOf(ir, type))} storage`;
}

/** Why a pointer of this type may not be chosen at run time. */
function variablePointerFault(ir: Module, type: Id, action: string): string | undefined {
  if (isVariablePointerType(ir, type)) return undefined;
  const subject = `${action} ${describePointer(ir, type)}`;
  switch (storageClassOf(ir, type)) {
    case StorageClass.StorageBuffer:
      return `${subject}, which needs the VariablePointersStorageBuffer capability`;
    case StorageClass.Workgroup:
      return `${subject}, which needs the VariablePointers capability`;
    default:
      return `${subject}, but only StorageBuffer and Workgroup pointers may be variable`;
  }
}

function sourceFault(ir: Module, inst: Inst): string | undefined {
  const [op, type] = [ir.op(inst), ir.type(inst)];
  if (STATIC_SOURCES.has(op) || !isCoreOp(op)) return undefined;
  if (VARIABLE_SOURCES.has(op)) return variablePointerFault(ir, type, `${opName(op)} yields`);
  return `${opName(op)} cannot yield ${describePointer(ir, type)}`;
}

function useFault({ ir, addressing }: Verification, user: Inst, pointer: Id): string | undefined {
  const op = ir.op(user);
  const isLogicalOnly = addressing === AddressingModel.Logical;
  if (op === Op.Load || op === Op.Store) {
    const isUndefined = ir.opOf(pointer) === Op.Undef && ir.arg(user, 0) === pointer;
    return isLogicalOnly && isUndefined ? `the pointer %${pointer} is an OpUndef` : undefined;
  }
  if (op === Op.FunctionCall) return isLogicalOnly ? argumentFault(ir, pointer) : undefined;
  if (op >= Op.PtrEqual && op <= Op.PtrDiff) return variablePointerFault(ir, ir.typeOf(pointer), `${opName(op)} takes`);
  const isComposing = op === Op.CompositeConstruct || op === Op.CompositeInsert;
  return isComposing || op === Op.Bitcast || op === Op.ConvertPtrToU
    ? `${opName(op)} cannot take the logical pointer %${pointer}`
    : undefined;
}

/** A pointer that is kept in a variable is a variable pointer. */
function checkPointersInMemory(check: Verification, pointers: ReadonlySet<Id>): void {
  const { ir } = check;
  /** By type, a logical pointer type that it is or holds. */
  const held = new Map([...pointers].map((type) => [type, type]));
  for (const inst of ir.section(Section.Globals)) {
    const op = ir.op(inst);
    if (op !== Op.TypeStruct && op !== Op.TypeArray && op !== Op.TypeRuntimeArray) continue;
    const part = ir.args(inst).find((id) => held.has(id));
    if (part) held.set(ir.id(inst), held.get(part)!);
  }
  for (const type of pointers) {
    const pointer = held.get(pointeeOf(ir, type));
    const fault = pointer && variablePointerFault(ir, pointer, 'the variable holds');
    if (fault) for (const user of ir.users(type)) if (ir.op(user) === Op.Variable) check.report(user, fault);
  }
}

function argumentFault(ir: Module, argument: Id): string | undefined {
  const type = ir.typeOf(argument);
  if (isVariablePointerType(ir, type)) return undefined;
  const storage = storageClassOf(ir, type);
  if (storage === StorageClass.StorageBuffer) return variablePointerFault(ir, type, 'the call passes');
  if (storage > StorageClass.StorageBuffer || storage === StorageClass.UniformConstant) return undefined;
  if (!PASSABLE.has(storage))
    return `the argument %${argument} is ${describePointer(ir, type)}, which no function may take`;
  const op = ir.opOf(argument);
  if (op === Op.Variable || op === Op.FunctionParameter || !isCoreOp(op)) return undefined;
  return `the pointer argument %${argument} must be a variable or a parameter, not an ${opName(op)}`;
}
