import { DebugOp, Op } from '../../spirv/generated/enums';
import type { Editor } from '../editor';
import type { Id, Inst } from '../handles';
import type { Module } from '../module';
import { debugOpOf } from './locations';

/** The operands that DebugDeclare and DebugValue share. Indexes into the source variable follow the expression. */
export enum DeclareOperand {
  Set = 0,
  SourceVariable = 2,
  Storage = 3,
  Expression = 4,
}

/** The DebugDeclare instructions that tie source variables to a variable. */
export function declarationsOf(ir: Module, variable: Id): Inst[] {
  if (!ir.hasDebugUses(variable)) return [];
  return ir.debugUsers(variable).filter((user) => debugOpOf(ir, user) === DebugOp.Declare);
}

/** Tells a debugger that from `before` on, what lived in `variable` is `value`. */
export function describeValue(editor: Editor, variable: Id, value: Id, before: Inst): void {
  const { ir } = editor;
  for (const declaration of declarationsOf(ir, variable)) {
    const args = [
      ir.arg(declaration, DeclareOperand.Set),
      DebugOp.Value,
      ir.arg(declaration, DeclareOperand.SourceVariable),
      value,
      ...ir.args(declaration, DeclareOperand.Expression),
    ];
    editor.emit(before, Op.ExtInst, ir.type(declaration), args, declaration);
  }
}

/** Removes a store to a variable that is going away, and leaves a DebugValue in its place. */
export function retireStore(editor: Editor, store: Inst): void {
  const { ir } = editor;
  const value = ir.arg(store, 1);
  if (ir.hasDebugUses(ir.arg(store, 0)) && ir.def(value)) describeValue(editor, ir.arg(store, 0), value, store);
  editor.remove(store);
}
