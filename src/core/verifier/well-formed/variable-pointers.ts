import { hasCapability } from '../../ir/capabilities';
import { integerValue } from '../../ir/constants';
import { hasDecoration } from '../../ir/decorations';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, elementTypeOf, isVariablePointerType, pointeeOf } from '../../ir/types';
import { isArrayType } from '../../semantics/pointers';
import { Capability, Decoration, Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import type { Verification } from '../utils/verification';
import { logicalPointerTypes } from './logical-pointers';

/** What a pointer that a phi or a select chooses may point to. Pointers are not followed through memory or calls. */
export function checkVariablePointers(check: Verification): void {
  const { ir } = check;
  if (!hasCapability(ir, Capability.VariablePointersStorageBuffer)) return;
  const types = new Set(
    [...logicalPointerTypes(ir)].filter((type) => ir.opOf(type) === Op.TypePointer && isVariablePointerType(ir, type)),
  );
  const pointers = check.instructions.filter((inst) => types.has(ir.type(inst)));
  const choices = pointers.filter((inst) => isChoice(ir.op(inst)));
  const intoMatrices = pointers.filter((inst) => entersMatrix(ir, inst));
  const inMatrix = derivedFrom(ir, intoMatrices);
  for (const choice of choices) {
    const target = pointeeOf(ir, ir.type(choice));
    if (inMatrix.has(choice) || containsType(ir, target, (part) => ir.opOf(part) === Op.TypeMatrix)) {
      check.report(choice, 'a variable pointer cannot point into a matrix, or to what holds one');
    } else if (isArrayType(ir, target) && hasDecoration(ir, elementTypeOf(ir, target, 0), Decoration.Block)) {
      check.report(choice, 'a variable pointer cannot point to an array of blocks');
    }
  }
  for (const pointer of derivedFrom(ir, choices)) {
    const length = ir.users(ir.id(pointer)).find((user) => ir.op(user) === Op.ArrayLength);
    if (length) check.report(length, `OpArrayLength cannot take the variable pointer %${ir.id(pointer)}`);
  }
  if (!hasCapability(ir, Capability.VariablePointers)) checkOneBuffer(check, pointers);
}

function isChoice(op: Op): boolean {
  return op === Op.Phi || op === Op.Select;
}

function derivedPointers(ir: Module, pointer: Inst): Inst[] {
  return ir.users(ir.id(pointer)).filter((user) => {
    const op = ir.op(user);
    return isChoice(op) || isPlainAccessChain(op) || op === Op.PtrAccessChain || op === Op.CopyObject;
  });
}

/** The given pointers, and all that are made from them. */
function derivedFrom(ir: Module, pointers: readonly Inst[]): Set<Inst> {
  const all = new Set(pointers);
  for (const pointer of all) for (const derived of derivedPointers(ir, pointer)) all.add(derived);
  return all;
}

function entersMatrix(ir: Module, inst: Inst): boolean {
  if (!isPlainAccessChain(ir.op(inst))) return false;
  let type = pointeeOf(ir, ir.typeOf(ir.arg(inst, 0)));
  for (const index of ir.args(inst, 1)) {
    if (ir.opOf(type) === Op.TypeMatrix) return true;
    type = elementTypeOf(ir, type, integerValue(ir, index) ?? 0);
  }
  return false;
}

function checkOneBuffer(check: Verification, pointers: readonly Inst[]): void {
  const { ir } = check;
  const variables = pointers.filter((inst) => ir.op(inst) === Op.Variable);
  const buffers = new Map(variables.map((variable) => [variable, ir.id(variable)]));
  for (const [pointer, buffer] of buffers) {
    for (const derived of derivedPointers(ir, pointer)) {
      const other = buffers.get(derived) ?? buffer;
      buffers.set(derived, other);
      if (other === buffer || !isChoice(ir.op(derived))) continue;
      check.report(
        derived,
        `a choice between the buffers %${other} and %${buffer} needs the VariablePointers capability`,
      );
    }
  }
}
