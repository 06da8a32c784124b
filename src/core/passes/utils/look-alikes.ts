// Front ends declare a struct or an array once for each layout, so one source type is several that only look alike.
import { integerValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, elementCountOf, elementTypeOf } from '../../ir/types';
import { Version } from '../../spirv/binary';
import { Op } from '../../spirv/generated/enums';

/** Of an array: a longer one is not rebuilt element by element. */
const MAX_REBUILT_LENGTH = 4096;

/** Whether two types differ only in layout, and in which constant gives an array its length. */
export function haveSameShape(ir: Module, a: Id, b: Id): boolean {
  return match(ir, a, b, (length) => integerValue(ir, length) ?? -Number(length));
}

/** Whether one instruction converts between two types. */
export function mayCopyLogically(ir: Module, a: Id, b: Id): boolean {
  return ir.version >= (Version.V1_4 as number) && match(ir, a, b, (length) => length);
}

function match(ir: Module, a: Id, b: Id, keyOfLength: (length: Id) => number): boolean {
  const pending = [[a, b]];
  const matched = new Map<Id, Id>();
  for (const [x, y] of pending) {
    if (x === y || matched.get(x) === y) continue;
    matched.set(x, y);
    const op = ir.opOf(x);
    if (op !== ir.opOf(y)) return false;
    if (op === Op.TypeArray && keyOfLength(ir.arg(ir.def(x), 1)) === keyOfLength(ir.arg(ir.def(y), 1))) {
      pending.push([elementTypeOf(ir, x, 0), elementTypeOf(ir, y, 0)]);
    } else if (op === Op.TypeStruct && elementCountOf(ir, x) === elementCountOf(ir, y)) {
      ir.args(ir.def(x)).forEach((member, i) => pending.push([member, elementTypeOf(ir, y, i)]));
    } else {
      return false;
    }
  }
  return true;
}

export function isConvertible(ir: Module, from: Id, to: Id): boolean {
  const isTooLong = (type: Id): boolean =>
    ir.opOf(type) === Op.TypeArray && (elementCountOf(ir, type) ?? Infinity) > MAX_REBUILT_LENGTH;
  return (
    from === to || mayCopyLogically(ir, from, to) || (haveSameShape(ir, from, to) && !containsType(ir, to, isTooLong))
  );
}

/** The same value in a type to which it is convertible. */
export function converted(editor: Editor, value: Id, type: Id, before: Inst): Id {
  if (editor.ir.typeOf(value) === type) return value;
  const [op, args] = conversionOf(editor, value, type, before);
  return editor.emit(before, op, type, args, before);
}

/** Lets a load or an extract give another type, and converts that for its users. */
export function retypeBehindUsers(editor: Editor, inst: Inst, type: Id): void {
  const { ir } = editor;
  const value = editor.emit(inst, ir.op(inst), type, ir.args(inst), inst);
  editor.rewrite(inst, ...conversionOf(editor, value, ir.type(inst), inst));
}

/** The last instruction of a conversion. Those before it are emitted. */
function conversionOf(editor: Editor, value: Id, type: Id, before: Inst): [Op, Id[]] {
  const { ir } = editor;
  if (mayCopyLogically(ir, ir.typeOf(value), type)) return [Op.CopyLogical, [value]];
  const parts = Array.from({ length: elementCountOf(ir, type) ?? 0 }, (_, i) => {
    const part = editor.emit(before, Op.CompositeExtract, elementTypeOf(ir, ir.typeOf(value), i), [value, i], before);
    return converted(editor, part, elementTypeOf(ir, type, i), before);
  });
  return [Op.CompositeConstruct, parts];
}
