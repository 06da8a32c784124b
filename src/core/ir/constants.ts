import { Op } from '../spirv/generated/enums';
import type { Editor } from './editor';
import { NO_ID, type Id, type Inst } from './handles';
import type { Module } from './module';

/**
 * The value of an integer constant for use as an index or a count: negative if its type is signed and says so.
 * Undefined for a specialization constant, any other id, and a value beyond 2^53.
 */
export function integerValue(ir: Module, id: Id): number | undefined {
  const def = ir.def(id);
  const op = ir.op(def);
  if (op !== Op.Constant && op !== Op.ConstantNull) return undefined;
  const type = ir.def(ir.type(def));
  if (ir.op(type) !== Op.TypeInt) return undefined;
  if (op === Op.ConstantNull) return 0;
  const top = ir.literal(def, ir.argCount(def) - 1);
  const signedTop = ir.literal(type, 1) ? top | 0 : top;
  const value = ir.argCount(def) === 1 ? signedTop : signedTop * 2 ** 32 + ir.literal(def, 0);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** The number of `width` bits that starts at an operand. */
export function literalBits(ir: Module, inst: Inst, at: number, width: number): bigint {
  const high = width > 32 ? BigInt(ir.literal(inst, at + 1)) << 32n : 0n;
  return BigInt.asUintN(width, high | BigInt(ir.literal(inst, at)));
}

/** The value of a scalar boolean constant; undefined for a specialization constant and any other id. */
export function booleanValue(ir: Module, id: Id): boolean | undefined {
  const op = ir.opOf(id);
  if (op === Op.ConstantTrue) return true;
  const isFalse = op === Op.ConstantFalse || (op === Op.ConstantNull && ir.opOf(ir.typeOf(id)) === Op.TypeBool);
  return isFalse ? false : undefined;
}

export function uintConstant(editor: Editor, value: number): Id {
  return editor.declare(Op.Constant, editor.declare(Op.TypeInt, NO_ID, [32, 0]), [value]);
}

export function booleanConstant(editor: Editor, value: boolean): Id {
  return editor.declare(value ? Op.ConstantTrue : Op.ConstantFalse, editor.declare(Op.TypeBool, NO_ID, []), []);
}

export function undefinedValue(editor: Editor, type: Id): Id {
  return editor.declare(Op.Undef, type, []);
}
