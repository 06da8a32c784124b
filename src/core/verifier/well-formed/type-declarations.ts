import { mayHaveCapability } from '../../ir/capabilities';
import { integerValue } from '../../ir/constants';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { isPointerType } from '../../ir/types';
import { Capability, Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { isConstant, isCoreOp, isTypeDeclaration } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

const REPEATABLE: ReadonlySet<Op> = new Set([Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct, Op.TypePointer]);

/** Types are made of the right parts, and none but aggregates and pointers is declared twice. */
export function checkTypeDeclarations(check: Verification): void {
  const { ir } = check;
  const declared = new Map<string, Id>();
  const allowsRepeats = check.extensions.has('SPV_VALIDATOR_ignore_type_decl_unique');
  for (const inst of ir.section(Section.Globals)) {
    const op = ir.op(inst);
    check.report(inst, faultOf(ir, inst));
    if (allowsRepeats || !isCoreOp(op) || !isTypeDeclaration(op) || REPEATABLE.has(op)) continue;
    const key = `${op} ${ir.args(inst).join()}`;
    const first = declared.get(key);
    if (first)
      check.report(
        inst,
        `%${ir.id(inst)} repeats the type %${first}; only structs, arrays and pointers may be declared twice`,
      );
    else declared.set(key, ir.id(inst));
  }
}

function faultOf(ir: Module, inst: Inst): Fault {
  const first = ir.arg(inst, 0);
  switch (ir.op(inst)) {
    case Op.TypeInt:
    case Op.TypeFloat: {
      const [kind, needed] =
        ir.op(inst) === Op.TypeInt ? (['integer', 'Int64'] as const) : (['float', 'Float64'] as const);
      const isLacking = ir.literal(inst, 0) === 64 && !mayHaveCapability(ir, Capability[needed]);
      return isLacking && `a 64-bit ${kind} needs the capability ${needed}`;
    }
    case Op.TypeVector: {
      const op = ir.opOf(first);
      if (!(op >= Op.TypeBool && op <= Op.TypeFloat) && !isPointerType(ir, first))
        return `the component type %${first} is not a scalar`;
      const mayBeLong = mayHaveCapability(ir, Capability.Vector16) || mayHaveCapability(ir, Capability.LongVectorEXT);
      return (
        !mayBeLong && (ir.literal(inst, 1) < 2 || ir.literal(inst, 1) > 4) && 'a vector needs 2, 3 or 4 components'
      );
    }
    case Op.TypeMatrix:
      if (ir.opOf(first) !== Op.TypeVector || ir.opOf(ir.arg(ir.def(first), 0)) !== Op.TypeFloat) {
        return `the column type %${first} is not a float vector`;
      }
      return ir.literal(inst, 1) < 2 || ir.literal(inst, 1) > 4 ? 'a matrix needs 2, 3 or 4 columns' : undefined;
    case Op.TypeImage:
      return notTypeFault(ir, first, 'sampled');
    case Op.TypeSampledImage:
      return ir.opOf(first) === Op.TypeImage ? undefined : `%${first} is not an image type`;
    case Op.TypeArray:
      return partsFault(ir, [first], 'element') ?? lengthFault(ir, ir.arg(inst, 1));
    case Op.TypeRuntimeArray:
      return partsFault(ir, [first], 'element');
    case Op.TypeStruct:
      return partsFault(ir, ir.args(inst), 'member');
    case Op.TypePointer:
      return notTypeFault(ir, ir.arg(inst, 1), 'target');
    case Op.TypeFunction:
      return notTypeFault(ir, first, 'return') ?? partsFault(ir, ir.args(inst, 1), 'parameter');
    case Op.TypeForwardPointer:
      if (!isPointerType(ir, first)) return `%${first} is not a pointer type`;
      return ir.literal(ir.def(first), 0) !== ir.literal(inst, 1) && `%${first} is defined with another storage class`;
    default:
      return undefined;
  }
}

function notTypeFault(ir: Module, id: Id, role: string): string | undefined {
  return isTypeDeclaration(ir.opOf(id))
    ? undefined
    : `the ${role} type %${id} is an ${opName(ir.opOf(id))}, not a type`;
}

function partsFault(ir: Module, parts: readonly Id[], role: string): string | undefined {
  for (const part of parts) {
    const fault = ir.opOf(part) === Op.TypeVoid ? `the ${role} type %${part} is void` : notTypeFault(ir, part, role);
    if (fault) return fault;
  }
  return undefined;
}

function lengthFault(ir: Module, length: Id): string | undefined {
  if (!isConstant(ir.opOf(length)) || ir.opOf(ir.typeOf(length)) !== Op.TypeInt)
    return `the length %${length} is not an integer constant`;
  return (integerValue(ir, length) ?? 1) < 1 ? `the length %${length} must be at least 1` : undefined;
}
