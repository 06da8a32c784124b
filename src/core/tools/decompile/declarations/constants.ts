import { decorationValue } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { BuiltIn, Decoration, Op } from '../../../spirv/generated/enums';
import { isFixedConstant, isSpecConstant } from '../../../spirv/opcodes';
import { expressionFor } from '../expressions/expression';
import type { Scope } from '../expressions/operation';
import type { Context } from '../module/context';
import { constantCode, globalCode, isInline, zeroCode } from '../module/globals';
import { floatValue } from '../module/numbers';
import type { Type } from '../module/types';
import { join, type Code } from '../text/code';
import { precisionWords } from './blocks';
import { qualifierText } from './qualifiers';

const MAX_ZEROS = 128;

export function globalScope(cx: Context): Scope {
  return { cx, code: (id) => globalCode(cx, id), isAbsorbed: () => false };
}

/** The length that glslang lays an array out with, where a specialization constant gives it. */
export function specDefaultLength({ ir }: Context, array: Type): number {
  const length = ir.def(ir.arg(ir.def(array.id), 1));
  return array.op === Op.TypeRuntimeArray ? 0 : ir.op(length) === Op.SpecConstant ? ir.literal(length, 0) : 1;
}

/** Whether the text names an undefined value. A phi or an insertion does without. */
function isNamed({ ir }: Context, id: Id): boolean {
  const doesWithout = (user: Inst): boolean => ir.op(user) === Op.CompositeInsert && ir.arg(user, 0) !== id;
  return ir.hasUsers(id, (user) => !doesWithout(user));
}

/** Whether a zero of it is short enough to write out. */
function isSmall(type: Type): boolean {
  const parts = [type];
  for (const { isArray, count, element, members } of parts) {
    if (parts.length + (isArray ? count || Infinity : members.length) > MAX_ZEROS) return false;
    parts.push(...(isArray ? new Array<Type>(count).fill(element!) : members));
  }
  return true;
}

/** The declaration of a global that is no type and no variable. Undefined if its uses spell it out. */
export function constantDeclaration(cx: Context, inst: Inst): Code | undefined {
  const { ir } = cx;
  const [op, id] = [ir.op(inst), ir.id(inst)];
  const type = cx.type(ir.type(inst));
  const isWide = op === Op.Constant && type.keyword === 'double';
  // An infinity or a NaN is written by its bits.
  if (isWide && !Number.isFinite(floatValue(0, ir.literal(inst, 1), 64)))
    cx.require('EXT_shader_explicit_arithmetic_types');
  if (isFixedConstant(op) && (isInline(cx, id) || !ir.isUsed(id))) return undefined;
  if (decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize || (op === Op.Undef && !isNamed(cx, id)))
    return undefined;
  const specId = decorationValue(ir, id, Decoration.SpecId);
  const layout = specId === undefined ? [] : [`constant_id = ${specId}`];
  const words = ['const', ...precisionWords(cx, type, cx.isRelaxed(id))];
  let value: Code;
  if ((op === Op.ConstantNull || op === Op.Undef) && !isSmall(type)) {
    cx.require('EXT_null_initializer');
    // glslang crashes on an element of such a constant.
    words.shift();
    value = join(['{}']);
  } else if (op === Op.Undef) value = zeroCode(cx, type, inst);
  else if (isFixedConstant(op) || (isSpecConstant(op) && op !== Op.SpecConstantOp)) value = constantCode(cx, id);
  else value = expressionFor(globalScope(cx), inst);
  return join([qualifierText({ layout, words }), cx.declarator(type, globalCode(cx, id)), ' = ', value, ';']);
}
