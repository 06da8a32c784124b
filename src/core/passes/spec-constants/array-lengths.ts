import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op } from '../../spirv/generated/enums';

/** Whether giving an integer constant these bits would leave an array without elements. */
export function wouldEmptyArray(ir: Module, constant: Id, bits: bigint): boolean {
  const type = ir.def(ir.typeOf(constant));
  if (ir.op(type) !== Op.TypeInt) return false;
  const length = ir.literal(type, 1) ? BigInt.asIntN(ir.literal(type, 0), bits) : bits;
  return length < 1n && ir.users(constant).some((user) => ir.op(user) === Op.TypeArray);
}
