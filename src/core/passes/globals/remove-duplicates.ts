import { getOrAdd } from '../../base/maps';
import { integerValue } from '../../ir/constants';
import { decorationsOf, memberDecorationsOf } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { isPointerType, partTypesOf, pointeeOf, storageClassOf } from '../../ir/types';
import { isOpaque } from '../../semantics/stated';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { isContinuation, isVariable } from '../../spirv/opcodes';
import { dataTypeOf } from '../../semantics/pointers';
import type { Pass } from '../utils/pass';
import { dropRepeatedDecorations } from '../utils/repeated-decorations';

const REPEATED: Rule = { name: 'repeated-declaration', reason: '{0} declares what {1} has declared.' };
const SAME_TYPE: Rule = { name: 'duplicate-type', reason: '{0} has the same parts and decorations as {1}.' };
const REFLECTED: Rule = {
  name: 'names-in-interface',
  reason: '{0} is laid out like {1}, but reflection shows their names, which differ. --strip-debug lets them merge.',
};
const DECLARED_AHEAD: Rule = {
  name: 'forward-pointer',
  reason: '{0} equals {1}, but stays, because types that come before it may point through it.',
};
const NOT_UNDERSTOOD: Rule = {
  name: 'opaque-type',
  reason: '{0} looks like {1}, but bears a decoration whose meaning is not known.',
};

export const removeDuplicates: Pass = {
  name: 'remove-duplicates',
  description: 'Merges repeated capabilities, extensions, imports, types and decorations.',
  run({ ir, editor }) {
    for (const section of [Section.Capabilities, Section.Extensions, Section.Imports]) {
      const firsts = new Map<string, Inst>();
      for (const inst of ir.section(section)) {
        const first = getOrAdd(firsts, [ir.op(inst), ...ir.args(inst)].join(), () => inst);
        if (first === inst) continue;
        editor.step(REPEATED, inst, first);
        if (ir.id(inst)) editor.replace(inst, ir.id(first));
        else editor.remove(inst);
      }
    }
    mergeTypes(editor);
    dropRepeatedDecorations(editor);
  },
};

/** In file order, so that the parts of a type are merged before it is looked at. */
function mergeTypes(editor: Editor): void {
  const { ir } = editor;
  const globals = ir.section(Section.Globals);
  const forward = new Set(
    globals.filter((inst) => ir.op(inst) === Op.TypeForwardPointer).map((inst) => ir.arg(inst, 0)),
  );
  const reflected = interfaceTypesOf(ir, globals);
  const firstByLayout = new Map<string, Inst>();
  const firstByNames = new Map<string, Inst>();
  for (const inst of globals) {
    const id = ir.id(inst);
    if (!id || !opName(ir.op(inst)).startsWith('OpType') || isContinuation(ir.op(ir.next(inst)))) continue;
    const layout = layoutKey(ir, inst);
    const alike = getOrAdd(firstByLayout, layout, () => inst);
    const names = ir.op(inst) === Op.TypeStruct ? namesKey(ir, id) : '';
    const first = names && reflected.has(id) ? (firstByNames.get(layout + names) ?? inst) : alike;
    if (first === inst) firstByNames.set(layout + names, inst);
    if (alike === inst) continue;
    if (first === inst) editor.remark(REFLECTED, inst, alike);
    else if (forward.has(id)) editor.remark(DECLARED_AHEAD, inst, first);
    else if (isOpaque(ir, id)) editor.remark(NOT_UNDERSTOOD, inst, first);
    else mergeType(editor, inst, first);
  }
}

function mergeType(editor: Editor, inst: Inst, first: Inst): void {
  const { ir } = editor;
  editor.step(SAME_TYPE, inst, first);
  const values = ir.users(ir.id(inst)).filter((user) => ir.type(user) === ir.id(inst));
  editor.replace(inst, ir.id(first));
  // OpCopyLogical must change the type.
  for (const copy of values.flatMap((value) => [value, ...ir.users(ir.id(value))])) {
    if (ir.op(copy) === Op.CopyLogical && ir.type(copy) === ir.typeOf(ir.arg(copy, 0)))
      editor.rewrite(copy, Op.CopyObject, ir.args(copy));
  }
}

function layoutKey(ir: Module, type: Inst): string {
  const id = ir.id(type);
  const length = ir.op(type) === Op.TypeArray ? integerValue(ir, ir.arg(type, 1)) : undefined;
  const parts = length === undefined ? ir.args(type).join() : `${ir.arg(type, 0)}*${length}`;
  const notes = new Set([
    ...decorationsOf(ir, id).map((inst) => ir.args(inst, 1).join()),
    ...memberDecorationsOf(ir, id).map(
      ({ member, decoration, parameters }) => `${member}:${decoration},${parameters.join()}`,
    ),
  ]);
  return [ir.op(type), parts, ...[...notes].sort()].join(' ');
}

function namesKey(ir: Module, id: Id): string {
  const names = ir.annotations(id).filter((inst) => ir.op(inst) === Op.Name || ir.op(inst) === Op.MemberName);
  return names
    .map((inst) => ` ${ir.op(inst)}=${ir.args(inst, 1).join()}`)
    .sort()
    .join('');
}

/** The types of all that the application or another stage can see. */
function interfaceTypesOf(ir: Module, globals: readonly Inst[]): Set<Id> {
  const hidden = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup];
  const isShared = (type: Id): boolean => isPointerType(ir, type) && !hidden.includes(storageClassOf(ir, type));
  const types = new Set<Id>();
  for (const inst of globals) {
    if (isShared(ir.id(inst))) types.add(pointeeOf(ir, ir.id(inst)));
    if (isVariable(ir.op(inst)) && isShared(ir.type(inst))) types.add(dataTypeOf(ir, ir.id(inst)));
  }
  for (const type of types) for (const part of partTypesOf(ir, type)) types.add(part);
  return types;
}
