import type { Editor } from '../../ir/editor';
import { isDebugSet, isNonSemanticSet, SetKind } from '../../ir/extended-sets';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section, sectionOf } from '../../ir/sections';
import { DebugOp, Decoration, Op } from '../../spirv/generated/enums';
import { isDecoration, isExtInst, isMemberDecoration } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';

const DEBUG_INFO: Rule = { name: 'debug-info', reason: '{0} only describes the source.' };
const NEEDED_STRING: Rule = { name: 'needed-string', reason: '{0} stays, because {1} is no debug info and uses it.' };
const NON_SEMANTIC: Rule = { name: 'non-semantic', reason: '{0} has no bearing on what the module computes.' };
const UNUSED_EXTENSION: Rule = { name: 'unused-extension', reason: 'All that needed {0} is gone.' };

export const stripDebug: Pass = {
  name: 'strip-debug',
  description: 'Removes names, source text, line markers and debug info.',
  run({ ir, editor }) {
    removeSets(editor, DEBUG_INFO, isDebugSet);
    for (const inst of ir.instructions()) if (isSourceNote(ir.op(inst))) remove(editor, DEBUG_INFO, inst);
    for (const inst of ir.section(Section.Sources)) {
      if (ir.isUsed(ir.id(inst))) editor.remark(NEEDED_STRING, inst, ir.users(ir.id(inst))[0]);
      else remove(editor, DEBUG_INFO, inst);
    }
    removeExtensions(editor, unusedSetExtensions(ir));
  },
};

export const stripNonSemantic: Pass = {
  name: 'strip-nonsemantic',
  aliases: ['strip-reflect'],
  description: 'Removes NonSemantic instructions and the decorations that serve only reflection.',
  changesBehaviour: true,
  run({ ir, editor }) {
    removeSets(editor, NON_SEMANTIC, isNonSemanticSet);
    for (const inst of ir.section(Section.Decorations)) if (isReflection(ir, inst)) remove(editor, NON_SEMANTIC, inst);
    removeExtensions(editor, [...unusedSetExtensions(ir), ...unusedReflectionExtensions(ir)]);
  },
};

function remove(editor: Editor, rule: Rule, inst: Inst): void {
  editor.step(rule, inst);
  editor.remove(inst);
}

/** A string may have other uses. */
function isSourceNote(op: Op): boolean {
  const section = sectionOf(op);
  return (
    (section >= Section.Sources && section <= Section.Processes && op !== Op.String) ||
    op === Op.Line ||
    op === Op.NoLine
  );
}

function isReflection(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (!isDecoration(op) && !isMemberDecoration(op)) return false;
  const decoration: Decoration = ir.literal(inst, isDecoration(op) ? 1 : 2);
  return [Decoration.CounterBuffer, Decoration.UserSemantic, Decoration.UserTypeGOOGLE].includes(decoration);
}

function importsOf(ir: Module, accepts: (kind: SetKind) => boolean): Inst[] {
  return ir.section(Section.Imports).filter((inst) => accepts(ir.importedSet(ir.id(inst))?.kind ?? SetKind.Other));
}

/** Removes imports, their instructions, and the extended instructions that build on those. */
function removeSets(editor: Editor, rule: Rule, accepts: (kind: SetKind) => boolean): void {
  const { ir } = editor;
  const doomed = new Set(importsOf(ir, accepts));
  if (doomed.size === 0) return;
  for (const inst of doomed) {
    const id = ir.id(inst);
    for (const user of [...ir.users(id), ...ir.debugUsers(id)]) if (isExtInst(ir.op(user))) doomed.add(user);
  }
  for (const inst of ir.instructions().reverse()) {
    if (!doomed.has(inst)) continue;
    editor.step(rule, inst);
    // What still refers to it does so forward, and its own turn is yet to come.
    for (const user of ir.debugUsers(ir.id(inst)))
      editor.rewrite(user, Op.ExtInst, [ir.arg(user, 0), DebugOp.InfoNone]);
    editor.remove(inst);
  }
}

function unusedSetExtensions(ir: Module): string[] {
  return importsOf(ir, isNonSemanticSet).length === 0 ? ['SPV_KHR_non_semantic_info'] : [];
}

/** Two of them also bring instructions to older versions, which other decorations may need. */
function unusedReflectionExtensions(ir: Module): string[] {
  const ops = new Set(ir.section(Section.Decorations).map((inst) => ir.op(inst)));
  const needsStrings = ir.version < 0x10400 && (ops.has(Op.DecorateString) || ops.has(Op.MemberDecorateString));
  const needsIds = ir.version < 0x10200 && ops.has(Op.DecorateId);
  return [
    'SPV_GOOGLE_user_type',
    ...(needsStrings ? [] : ['SPV_GOOGLE_decorate_string']),
    ...(needsStrings || needsIds ? [] : ['SPV_GOOGLE_hlsl_functionality1']),
  ];
}

function removeExtensions(editor: Editor, names: readonly string[]): void {
  const { ir } = editor;
  for (const inst of ir.section(Section.Extensions)) {
    if (ir.op(inst) === Op.Extension && names.includes(ir.string(inst, 0))) remove(editor, UNUSED_EXTENSION, inst);
  }
}
