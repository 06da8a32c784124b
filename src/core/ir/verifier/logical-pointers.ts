import { AddressingModel, Kind, Op, StorageClass } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import type { Id, Inst } from '../handles';
import type { Module } from '../module';
import { isPointerType, isVariablePointerType, pointeeOf, storageClassOf } from '../types';
import { isCoreOp } from './rules';
import type { Verification } from './verification';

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
  const { ir, addressing } = check;
  if (check.relaxesPointers || addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64)
    return;
  for (const inst of check.instructions) {
    const fault = sourceFault(ir, inst) ?? useFault(check, inst);
    if (fault) check.report(inst, fault);
  }
}

function isLogical(ir: Module, type: Id): boolean {
  return isPointerType(ir, type) && storageClassOf(ir, type) !== StorageClass.PhysicalStorageBuffer;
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
  if (!isLogical(ir, type) || STATIC_SOURCES.has(op) || !isCoreOp(op)) return undefined;
  if (VARIABLE_SOURCES.has(op)) return variablePointerFault(ir, type, `${opName(op)} yields`);
  return `${opName(op)} cannot yield ${describePointer(ir, type)}`;
}

function useFault(check: Verification, inst: Inst): string | undefined {
  const { ir } = check;
  switch (ir.op(inst)) {
    case Op.Variable: {
      const held = pointeeOf(ir, ir.type(inst));
      return isLogical(ir, held) ? variablePointerFault(ir, held, 'the variable holds') : undefined;
    }
    case Op.Load:
    case Op.Store: {
      const pointer = ir.arg(inst, 0);
      const isUndefined = check.addressing === AddressingModel.Logical && ir.opOf(pointer) === Op.Undef;
      return isUndefined ? `the pointer %${pointer} is an OpUndef` : undefined;
    }
    case Op.CompositeConstruct:
    case Op.CompositeInsert: {
      const pointer = ir.args(inst).find((id, i) => ir.isIdArg(inst, i) && isLogical(ir, ir.typeOf(id)));
      return pointer && `the logical pointer %${pointer} cannot be put into a composite`;
    }
    case Op.FunctionCall:
      return check.addressing === AddressingModel.Logical
        ? ir
            .args(inst, 1)
            .map((argument) => argumentFault(ir, argument))
            .find(Boolean)
        : undefined;
    default:
      return undefined;
  }
}

function argumentFault(ir: Module, argument: Id): string | undefined {
  const type = ir.typeOf(argument);
  if (!isLogical(ir, type) || isVariablePointerType(ir, type)) return undefined;
  const storage = storageClassOf(ir, type);
  if (storage === StorageClass.StorageBuffer) return variablePointerFault(ir, type, 'the call passes');
  if (storage > StorageClass.StorageBuffer || storage === StorageClass.UniformConstant) return undefined;
  if (!PASSABLE.has(storage))
    return `the argument %${argument} is ${describePointer(ir, type)}, which no function may take`;
  const op = ir.opOf(argument);
  if (op === Op.Variable || op === Op.FunctionParameter || !isCoreOp(op)) return undefined;
  return `the pointer argument %${argument} must be a variable or a parameter, not an ${opName(op)}`;
}
