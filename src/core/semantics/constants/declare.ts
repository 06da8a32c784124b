import { hasCapability } from '../../ir/capabilities';
import type { Editor } from '../../ir/editor';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementTypeOf } from '../../ir/types';
import { Capability, Op } from '../../spirv/generated/enums';
import { allDefined } from '../operations/operation';
import { Domain, isList, nullOf, partTypeOf, sameValue, Shape, type Value, type ValueType } from '../values/values';
import type { Constant, ConstantPool } from './constant-pool';

/** Finds the constant, or declares it in the caller's step. Undefined where the module may not hold it. */
export function declareConstant(editor: Editor, pool: ConstantPool, { type, value }: Constant): Id | undefined {
  return pool.canDeclare(type) ? declareValue(editor, type, pool.types.of(type)!, value) : undefined;
}

function declareValue(editor: Editor, type: Id, valueType: ValueType, value: Value): Id | undefined {
  const { ir } = editor;
  if (typeof value === 'boolean') return editor.declare(value ? Op.ConstantTrue : Op.ConstantFalse, type, []);
  if (typeof value === 'bigint') return editor.declare(Op.Constant, type, literalWords(ir, type, valueType, value));
  if (valueType.shape >= Shape.Array && sameValue(value, nullOf(valueType)))
    return editor.declare(Op.ConstantNull, type, []);
  if (!isList(value) && !hasCapability(ir, Capability.ReplicatedCompositesEXT)) return undefined;
  const parts = allDefined(
    (isList(value) ? value : [value.element]).map((part, i) =>
      declareValue(editor, elementTypeOf(ir, type, i), partTypeOf(valueType, i), part),
    ),
  );
  return parts && editor.declare(isList(value) ? Op.ConstantComposite : Op.ConstantCompositeReplicateEXT, type, parts);
}

function literalWords(ir: Module, type: Id, { domain, width }: ValueType, bits: bigint): number[] {
  if (width > 32) return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
  // A narrow literal fills its word with the sign if its type is signed, and with zeros otherwise.
  const isSigned = domain === Domain.Integer && ir.literal(ir.def(type), 1) !== 0;
  return [Number(isSigned ? BigInt.asIntN(width, bits) : bits) >>> 0];
}
