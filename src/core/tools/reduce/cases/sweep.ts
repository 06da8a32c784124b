// Removes what an edit has left without a use. Unlike a pass it spares what was unused before, which a fault may need.
import { append } from '../../../base/maps';
import type { Editor } from '../../../ir/editor';
import { isExported } from '../../../ir/entry-points';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section, sectionOf } from '../../../ir/sections';
import { mayRemoveIfUnused } from '../../../semantics/obligations';
import { rootOf, storageOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { isMerge, isTerminator, isVariable } from '../../../spirv/opcodes';

const FRAME = [Op.Function, Op.FunctionParameter, Op.FunctionEnd, Op.Label];

/** What only the invocation itself can read. */
export const OWN_STORAGE = [StorageClass.Function, StorageClass.Private];

/** Whether it gives a function its shape. */
export function isFrame(op: Op): boolean {
  return FRAME.includes(op) || isMerge(op) || isTerminator(op);
}

/** The variable that a store writes, if only this invocation could read it. */
function ownTargetOf(ir: Module, inst: Inst): Inst | undefined {
  if (ir.op(inst) !== Op.Store) return undefined;
  const root = rootOf(ir, ir.arg(inst, 0));
  const isOwn = ir.opOf(root) === Op.Variable && OWN_STORAGE.includes(storageOf(ir, root));
  return isOwn ? ir.def(root) : undefined;
}

/** The instructions that neither an entry point, an export, nor one of `spared` needs, in file order. */
export function unneededIn(ir: Module, spared: readonly Inst[] = []): Inst[] {
  const all = ir.instructions();
  const isNeeded = new Uint8Array(ir.instLimit);
  const pending: Inst[] = [];
  const need = (inst: Inst): void => {
    if (!isNeeded[inst]) pending.push(inst);
    isNeeded[inst] = 1;
  };
  /** What is needed as soon as its key is. */
  const followers = new Map<Inst, Inst[]>();
  for (const inst of all) {
    const [op, func] = [ir.op(inst), ir.functionOf(inst)];
    if (ir.id(inst) && !ir.blockOf(inst) && isExported(ir, ir.id(inst))) need(inst);
    else if (op === Op.TypeForwardPointer || op === Op.DecorateId) append(followers, ir.def(ir.arg(inst, 0)), inst);
    else if (!func && (!ir.id(inst) || op === Op.DecorationGroup)) need(inst);
    else if (func && (isFrame(op) || !mayRemoveIfUnused(ir, inst)))
      append(followers, ownTargetOf(ir, inst) ?? ir.def(func), inst);
  }
  for (const inst of spared) if (ir.isAttached(inst)) need(inst);
  for (const inst of pending) {
    followers.get(inst)?.forEach(need);
    if (ir.type(inst)) need(ir.def(ir.type(inst)));
    if (ir.functionOf(inst)) need(ir.def(ir.functionOf(inst)));
    for (const id of neededBy(ir, inst)) need(ir.def(id));
  }
  return all.filter((inst) => !isNeeded[inst]);
}

/** Names, decorations, interfaces and debug info only mention code and variables. */
function neededBy(ir: Module, inst: Inst): Id[] {
  const [op, ids] = [ir.op(inst), ir.idArgs(inst)];
  if (op === Op.EntryPoint) return ids.slice(0, 1);
  if (op === Op.DecorateId) return ids.slice(1);
  if (ir.isDebugInfo(inst)) return ids.filter((id) => !ir.functionOf(ir.def(id)) && !isVariable(ir.opOf(id)));
  return !ir.functionOf(inst) && [Section.Names, Section.Decorations].includes(sectionOf(op)) ? [] : ids;
}

export function sweep(editor: Editor, spared: readonly Inst[]): void {
  const { ir } = editor;
  for (const inst of unneededIn(ir, spared).reverse()) if (ir.isAttached(inst)) editor.remove(inst);
}
