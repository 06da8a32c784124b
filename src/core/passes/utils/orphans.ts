import type { Editor } from '../../ir/editor';
import type { Id } from '../../ir/handles';
import { mayRemoveIfUnused } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';

/** Removes those of some values that have lost their last use, and then what only they used. Variables and phis stay. */
export function removeOrphans(editor: Editor, candidates: readonly Id[]): void {
  const { ir } = editor;
  const pending = [...candidates];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    const def = ir.def(id);
    if (ir.isUsed(id) || !ir.blockOf(def) || isVariable(ir.op(def)) || ir.op(def) === Op.Phi) continue;
    if (!mayRemoveIfUnused(ir, def)) continue;
    for (const operand of ir.idArgs(def)) pending.push(operand);
    editor.remove(def);
  }
}
