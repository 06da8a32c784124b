import { integerValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { targetOf, elementTypeOf, pointerType } from '../../ir/types';
import { storageOf } from '../../semantics/pointers';
import { Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { converted, isConvertible, retypeBehindUsers } from './look-alikes';

const FOLLOW_BASE: Rule = {
  name: 'follow-base-pointer',
  reason: '{0} takes its storage class and its layout from {1}, where it starts.',
};
const CONVERT: Rule = {
  name: 'convert-look-alike',
  reason: '{0} moves a value between types that only look alike, so it converts the value.',
};
const NO_CONVERSION: Rule = {
  name: 'no-conversion',
  reason: '{0} stays wrong: no conversion leads from the type that it reads to the type that it needs.',
};

/** HLSL compilers pass any pointer to a parameter that says Function. This mends what follows once it is inlined. */
export function mendPointerTypes(editor: Editor, func: Func): void {
  const { ir } = editor;
  for (const inst of ir.functionInstructions(func)) {
    const op = ir.op(inst);
    if (isPlainAccessChain(op) || op === Op.CopyObject) followBase(editor, inst);
    else if (op === Op.Load || op === Op.Store || op === Op.CopyMemory) convertAccess(editor, inst);
  }
}

function followBase(editor: Editor, chain: Inst): void {
  const { ir } = editor;
  const [base, ...indices] = ir.args(chain);
  const step = (type: Id, index: Id): Id => elementTypeOf(ir, type, integerValue(ir, index) ?? 0);
  const target = indices.reduce(step, targetOf(ir, base));
  if (!target || (target === targetOf(ir, ir.id(chain)) && storageOf(ir, base) === storageOf(ir, ir.id(chain)))) return;
  editor.step(FOLLOW_BASE, chain, ir.def(base));
  editor.setType(chain, indices.length > 0 ? pointerType(editor, storageOf(ir, base), target) : ir.typeOf(base));
}

function convertAccess(editor: Editor, access: Inst): void {
  const { ir } = editor;
  const op = ir.op(access);
  const [pointer, source = NO_ID] = ir.idArgs(access);
  const target = targetOf(ir, pointer);
  const other = op === Op.Load ? ir.type(access) : op === Op.Store ? ir.typeOf(source) : targetOf(ir, source);
  if (!target || !other || target === other) return;
  const hasMemoryOperands = op === Op.CopyMemory && ir.argCount(access) > 2;
  if (hasMemoryOperands || !isConvertible(ir, other, target)) return editor.remark(NO_CONVERSION, access);
  editor.step(CONVERT, access);
  if (op === Op.Load) return retypeBehindUsers(editor, access, target);
  const value = op === Op.Store ? source : editor.emit(access, Op.Load, other, [source]);
  editor.rewrite(access, Op.Store, [pointer, converted(editor, value, target, access), ...ir.args(access, 2)]);
}
