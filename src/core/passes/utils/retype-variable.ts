import type { Editor } from '../../ir/editor';
import type { Id } from '../../ir/handles';
import { Section } from '../../ir/sections';
import { pointerType } from '../../ir/types';
import { storageOf } from '../../semantics/pointers';

/** Gives a variable without an initializer another type. A global one moves behind that, with what describes it. */
export function retypeVariable(editor: Editor, variable: Id, pointee: Id): void {
  const { ir } = editor;
  const def = ir.def(variable);
  editor.setType(def, pointerType(editor, storageOf(ir, variable), pointee));
  for (const inst of ir.functionOf(def) ? [] : [def, ...ir.debugUsers(variable)])
    if (!ir.functionOf(inst)) editor.move(inst, ir.sectionEnd(Section.Globals));
}
