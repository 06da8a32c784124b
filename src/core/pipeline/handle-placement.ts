import type { Editor } from '../ir/editor';
import { NO_ID, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { mayRepeat, staysWithItsUsers } from '../semantics/obligations';
import { isHandleType } from '../semantics/pointers';
import { Op } from '../spirv/generated/enums';
import type { Rule } from '../ir/journal';
import { removeOrphans } from '../passes/utils/orphans';
import { Cloner } from '../passes/utils/cloner';

const REPEAT: Rule = { name: 'repeat-handle', reason: '{0} must be in the same block as {1}, which uses it.' };

/** More than a load, a sampler and a few copies is no front end's work. */
const MAX_CHAIN = 16;

/**
 * Gives each block its own load of every image and sampler that it uses. Any pass that splits a block or forwards a
 * value can part the two, so the driver does this after each.
 */
export function rejoinHandles(editor: Editor): void {
  const { ir } = editor;
  for (const type of ir.section(Section.Globals)) {
    if (!isHandleType(ir, ir.id(type))) continue;
    for (const inst of ir.users(ir.id(type)).reverse()) {
      if (!ir.isAttached(inst) || !isMovableHandle(ir, inst)) continue;
      for (const use of ir.uses(ir.id(inst)).reverse()) {
        const user = ir.user(use);
        if (ir.blockOf(user) === ir.blockOf(inst) || ir.op(user) === Op.Phi || !ir.isAttached(user)) continue;
        editor.step(REPEAT, inst, user);
        editor.setUse(use, repeated(editor, inst, user, MAX_CHAIN));
        removeOrphans(editor, [ir.id(inst)]);
      }
    }
  }
}

function isMovableHandle(ir: Module, inst: Inst): boolean {
  return ir.blockOf(inst) !== NO_ID && staysWithItsUsers(ir, inst) && mayRepeat(ir, inst);
}

function repeated(editor: Editor, inst: Inst, before: Inst, room: number): Id {
  const { ir } = editor;
  const cloner = new Cloner(editor);
  for (const operand of room > 0 ? ir.idArgs(inst) : []) {
    const def = ir.def(operand);
    if (isMovableHandle(ir, def)) cloner.substitute(operand, repeated(editor, def, before, room - 1));
  }
  cloner.reserve([inst]);
  return ir.id(cloner.copy(inst, before));
}
