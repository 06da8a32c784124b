import { nameOf } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { entryPointsOf } from '../../ir/entry-points';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { forgetCached } from '../../ir/module-cache';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import { encodeString } from '../../spirv/strings';

const RETIRE: Rule = {
  name: 'retire-variables',
  reason: 'The entry points list the new variables in place of those that were split, such as {0} ({#1} in all).',
};

const CONTAINERS: readonly Op[] = [Op.TypePointer, Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct, Op.TypeFunction];

/** Names `part` after `whole`, if that has a name. */
export function nameAfter(editor: Editor, whole: Id, part: Id, suffix: string): void {
  const { ir } = editor;
  const name = nameOf(ir, whole);
  if (name !== undefined)
    editor.emitEffect(ir.sectionEnd(Section.Names), Op.Name, [part, ...encodeString(name + suffix)]);
}

export function isListing(ir: Module, user: Inst): boolean {
  return ir.op(user) === Op.EntryPoint;
}

/** Removes global variables that no code uses any more. A variable that stands in for one may be among them. */
export function retireVariables(editor: Editor, standIns: ReadonlyMap<Id, readonly Id[]>): void {
  const { ir } = editor;
  if (standIns.size === 0) return;
  const retired = [...standIns.keys()];
  const expand = (id: Id): Id[] => standIns.get(id)?.flatMap(expand) ?? [id];
  editor.step(RETIRE, ir.def(retired[0]), retired.length);
  for (const { inst, interface: listed } of entryPointsOf(ir)) {
    if (!listed.some((id) => standIns.has(id))) continue;
    editor.rewrite(inst, Op.EntryPoint, [...ir.args(inst).slice(0, -listed.length), ...listed.flatMap(expand)], NO_ID);
  }
  const types = retired.map((variable) => ir.typeOf(variable));
  for (const variable of retired) {
    for (const note of ir.users(variable)) editor.remove(note);
    editor.remove(ir.def(variable));
  }
  removeUnusedTypes(editor, types);
  // What is known of memory goes by its bindings.
  forgetCached(ir);
}

/** Vulkan refuses a struct that holds resources even if nothing uses it. */
export function removeUnusedTypes(editor: Editor, types: readonly Id[]): void {
  const { ir } = editor;
  const pending = [...types];
  for (const type of pending) {
    if (!CONTAINERS.includes(ir.opOf(type)) || ir.isUsed(type) || ir.hasDebugUses(type)) continue;
    for (const part of ir.idArgs(ir.def(type))) pending.push(part);
    editor.remove(ir.def(type));
  }
}
