import { afterVariables } from '../../analysis/variable-accesses';
import { uintConstant } from '../../ir/constants';
import { debugOpOf } from '../../ir/debug-locations';
import { DeclareOperand } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import { SetKind } from '../../ir/extended-sets';
import type { Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { DebugOp, Op } from '../../spirv/generated/enums';

const DEREF_OPERATION = 0;

/** Ties each piece of a variable, given by member index, to that member of the variable's source variables. */
export function describePieces(editor: Editor, variable: Id, pieces: ReadonlyMap<number, Id>): void {
  const { ir } = editor;
  for (const description of ir.debugUsers(variable).reverse()) {
    const debugOp = debugOpOf(ir, description);
    if (debugOp !== DebugOp.Declare && debugOp !== DebugOp.Value) continue;
    const args: number[] = ir.args(description);
    // The older sets have indexes on DebugValue alone, which can say that a value lies behind a pointer.
    if (debugOp === DebugOp.Declare && ir.setKind(description) === SetKind.OpenClDebugInfo) {
      args[1] = DebugOp.Value;
      args[DeclareOperand.Expression] = dereferenced(editor, description);
    }
    for (const [member, piece] of pieces) {
      args[DeclareOperand.Storage] = piece;
      editor.emit(description, Op.ExtInst, ir.type(description), [...args, uintConstant(editor, member)], description);
    }
  }
}

function dereferenced(editor: Editor, declaration: Inst): Id {
  const { ir } = editor;
  const set = ir.arg(declaration, DeclareOperand.Set);
  const deref = editor.declare(Op.ExtInst, ir.type(declaration), [set, DebugOp.Operation, DEREF_OPERATION]);
  const operations = ir.args(ir.def(ir.arg(declaration, DeclareOperand.Expression)), 2);
  return editor.declare(Op.ExtInst, ir.type(declaration), [set, DebugOp.Expression, deref, ...operations]);
}

/** Of DebugGlobalVariable. From the name to the scope, DebugLocalVariable has the same. */
enum GlobalOperand {
  Name = 2,
  LinkageName = 8,
  Flags = 10,
}

/** Where a DebugDeclare can stand for a whole function: after its variables, and in its scope. */
export function placeForDeclarations(ir: Module, func: Func): Inst {
  let place = afterVariables(ir, func);
  while (ir.isDebugInfo(place) || ir.op(place) === Op.Line) place = ir.next(place);
  return place;
}

/** Turns the DebugGlobalVariable of a variable that has become local into a DebugLocalVariable, and declares that. */
export function describeAsLocal(editor: Editor, variable: Id, before: Inst): void {
  const { ir } = editor;
  for (const global of ir.debugUsers(variable)) {
    if (debugOpOf(ir, global) !== DebugOp.GlobalVariable) continue;
    const set = ir.arg(global, 0);
    const shared = ir.args(global).slice(GlobalOperand.Name, GlobalOperand.LinkageName);
    const flags = ir.importedSet(set)?.name === 'DebugInfo' ? [] : [ir.literal(global, GlobalOperand.Flags)];
    editor.rewrite(global, ir.op(global), [set, DebugOp.LocalVariable, ...shared, ...flags]);
    const expression = editor.declare(Op.ExtInst, ir.type(global), [set, DebugOp.Expression]);
    const declaration = [set, DebugOp.Declare, ir.id(global), variable, expression];
    editor.emit(before, Op.ExtInst, ir.type(global), declaration, global);
  }
}
