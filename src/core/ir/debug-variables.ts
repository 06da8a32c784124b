import { DebugOp, Op } from '../spirv/generated/enums';
import { undefinedValue } from './constants';
import type { Editor } from './editor';
import { NO_ID, type Id, type Inst } from './handles';
import type { Module } from './module';
import { isPlainDataType, isStorageOnlyType, pointeeOf } from './types';
import { debugOpOf } from './debug-locations';

/** The operands that DebugDeclare and DebugValue share. Indexes into the source variable follow the expression. */
export enum DeclareOperand {
  Set = 0,
  SourceVariable = 2,
  Storage = 3,
  Expression = 4,
}

/** The DebugDeclare instructions that tie source variables, or parts of them, to a variable. One for each. */
export function declarationsOf(ir: Module, variable: Id): Inst[] {
  if (!ir.hasDebugUses(variable)) return [];
  return distinct(
    ir,
    ir.debugUsers(variable).filter((user) => debugOpOf(ir, user) === DebugOp.Declare),
  );
}

function distinct(ir: Module, descriptions: readonly Inst[]): Inst[] {
  const keyOf = (inst: Inst): string =>
    [ir.arg(inst, DeclareOperand.SourceVariable), ...ir.args(inst, DeclareOperand.Expression + 1)].join();
  return [...new Map(descriptions.map((inst) => [keyOf(inst), inst])).values()];
}

/** The operands of a DebugValue for the source variable of a DebugDeclare or of another DebugValue. */
function operandsFor(ir: Module, description: Inst, value: Id): number[] {
  const args: number[] = ir.args(description);
  return args.with(1, DebugOp.Value).with(DeclareOperand.Storage, value);
}

/** Tells a debugger that from `before` on, what lived in `variable` is `value`. */
export function describeValue(editor: Editor, variable: Id, value: Id, before: Inst): void {
  const { ir } = editor;
  for (const declaration of declarationsOf(ir, variable)) {
    editor.emit(before, Op.ExtInst, ir.type(declaration), operandsFor(ir, declaration, value), declaration);
  }
}

/** The undefined value that a debugger shows as "optimized out". Some types may not have one, and borrow an integer's. */
export function optimizedOut(editor: Editor, type: Id): Id {
  const { ir } = editor;
  const hasOwn = isPlainDataType(ir, type) && !isStorageOnlyType(ir, type);
  return undefinedValue(editor, hasOwn ? type : editor.declare(Op.TypeInt, NO_ID, [32, 0]));
}

/** For a debug instruction of a function that may no longer name `id`. Without it, an older value would show. */
export function withdrawDescription(editor: Editor, description: Inst, id: Id): void {
  const { ir } = editor;
  const isValue = debugOpOf(ir, description) === DebugOp.Value;
  if (!isValue || ir.isDebugInfo(ir.def(id))) return editor.remove(description);
  const value = ir.arg(description, DeclareOperand.Storage);
  // Without its index, it is not known which part has changed.
  const isWhole = ir.args(description, DeclareOperand.Expression + 1).includes(id);
  const args = operandsFor(ir, description, optimizedOut(editor, isWhole ? NO_ID : ir.typeOf(value)));
  editor.rewrite(description, ir.op(description), isWhole ? args.slice(0, DeclareOperand.Expression + 1) : args);
}

/** Tells a debugger that from `before` on, the source variables of these DebugDeclare or DebugValue are not known. */
export function describeAsUnknown(editor: Editor, descriptions: readonly Inst[], before: Inst): void {
  const { ir } = editor;
  for (const description of distinct(ir, descriptions)) {
    const type = ir.typeOf(ir.arg(description, DeclareOperand.Storage));
    const hasFixedPath = ir.args(description, DeclareOperand.Expression + 1).every((id) => !ir.functionOf(ir.def(id)));
    const args = operandsFor(ir, description, optimizedOut(editor, hasFixedPath ? pointeeOf(ir, type) || type : NO_ID));
    const length = hasFixedPath ? args.length : DeclareOperand.Expression + 1;
    editor.emit(before, Op.ExtInst, ir.type(description), args.slice(0, length), description);
  }
}
