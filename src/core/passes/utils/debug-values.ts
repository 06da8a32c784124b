// Code that goes takes its assignments with it. These see to it that a debugger does not show an older value instead.
import { debugOpOf } from '../../ir/debug-locations';
import { declarationsOf, describeAsUnknown, describeValue, withdrawDescription } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import type { Block, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { rootOf, writeTargetOf } from '../../semantics/pointers';
import { DebugOp, Op } from '../../spirv/generated/enums';

/** Removes a write to a variable that is going away, and leaves a DebugValue in its place. */
export function retireWrite(editor: Editor, write: Inst): void {
  const { ir } = editor;
  const variable = rootOf(ir, ir.arg(write, 0));
  if (ir.hasDebugUses(variable)) {
    const value = ir.arg(write, 1);
    const isKnown = ir.op(write) === Op.Store && ir.arg(write, 0) === variable && ir.def(value);
    if (isKnown) describeValue(editor, variable, value, write);
    else describeAsUnknown(editor, declarationsOf(ir, variable), write);
  }
  editor.remove(write);
}

/** Removes a store that `next` overwrites. The variable stays in memory, where a debugger finds it again after `next`. */
export function retireOverwritten(editor: Editor, store: Inst, next: Inst): void {
  const { ir } = editor;
  retireWrite(editor, store);
  for (const declaration of declarationsOf(ir, ir.arg(store, 0))) {
    editor.emit(editor.after(next), Op.ExtInst, ir.type(declaration), ir.args(declaration), declaration);
  }
}

/** Before blocks go that could have run: what they assign is unknown from `before` on. */
export function forgetAssignmentsIn(editor: Editor, blocks: readonly Block[], before: Inst): void {
  const { ir } = editor;
  if (!hasDebugInfo(ir)) return;
  const descriptions = blocks
    .flatMap((block) => ir.body(block))
    .flatMap((inst) => {
      const target = writeTargetOf(ir, inst);
      if (target) return declarationsOf(ir, rootOf(ir, target));
      return debugOpOf(ir, inst) === DebugOp.Value ? [inst] : [];
    });
  describeAsUnknown(editor, descriptions, before);
}

/** For a value that is no longer what the source computed. */
export function forgetDescriptionsOf(editor: Editor, value: Id): void {
  const { ir } = editor;
  for (const user of new Set(ir.debugUsers(value))) withdrawDescription(editor, user, value);
}

export function hasDebugInfo(ir: Module): boolean {
  return ir.section(Section.Imports).some((inst) => ir.hasDebugUses(ir.id(inst)));
}
