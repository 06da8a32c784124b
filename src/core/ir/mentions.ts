import { DebugOp, Op } from '../spirv/generated/enums';
import { isVariable } from '../spirv/opcodes';
import { withdrawDescription } from './debug-variables';
import type { Editor } from './editor';
import { NO_ID, type Id, type Inst } from './handles';

/** Clears away all that mentions an id without needing it, before its definition is removed. */
export function forgetMentions(editor: Editor, id: Id): void {
  const { ir } = editor;
  if (ir.isAnnotated(id)) {
    for (const annotation of ir.annotations(id)) if (ir.isAttached(annotation)) dropAnnotation(editor, annotation, id);
  }
  forgetDescriptions(editor, id);
  if (isVariable(ir.opOf(id)) && !ir.functionOf(ir.def(id))) dropFromInterfaces(editor, [id]);
}

/** Takes an id out of the debug info, for one that goes or no longer holds what the source had there. */
export function forgetDescriptions(editor: Editor, id: Id): void {
  const { ir } = editor;
  if (!ir.hasDebugUses(id)) return;
  for (const user of ir.debugUsers(id)) if (ir.isAttached(user)) dropFromDebugInfo(editor, user, id);
}

export function dropAnnotation(editor: Editor, annotation: Inst, id: Id): void {
  const { ir } = editor;
  const op = ir.op(annotation);
  if (op !== Op.GroupDecorate && op !== Op.GroupMemberDecorate) return editor.remove(annotation);
  const stride = op === Op.GroupDecorate ? 1 : 2;
  const kept = ir.args(annotation, 1).filter((_, i, targets) => targets[i - (i % stride)] !== id);
  if (kept.length === 0) editor.remove(annotation);
  else editor.rewrite(annotation, op, [ir.arg(annotation, 0), ...kept]);
}

function dropFromDebugInfo(editor: Editor, user: Inst, id: Id): void {
  const { ir } = editor;
  // Inside a function it only tracks this value. A global one describes the source, and stays with a gap.
  if (ir.functionOf(user)) return withdrawDescription(editor, user, id);
  const none = editor.declare(Op.ExtInst, ir.type(user), [ir.arg(user, 0), DebugOp.InfoNone]);
  // Right after the void type, which every debug instruction follows.
  editor.move(ir.def(none), editor.after(ir.def(ir.type(user))));
  for (const use of ir.debugUses(id)) if (ir.user(use) === user) editor.setUse(use, none);
}

/** Rewrites each entry point once, so a pass that drops many variables should hand them over together. */
export function dropFromInterfaces(editor: Editor, variables: readonly Id[]): void {
  const { ir } = editor;
  const dropped = new Set(variables);
  for (const entryPoint of new Set(variables.flatMap((variable) => ir.users(variable)))) {
    if (ir.op(entryPoint) !== Op.EntryPoint) continue;
    const kept = ir.args(entryPoint).filter((word, i) => !dropped.has(word) || !ir.isIdArg(entryPoint, i));
    editor.rewrite(entryPoint, Op.EntryPoint, kept, NO_ID);
  }
}
