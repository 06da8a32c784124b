import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import { isDecoration } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';
import { dropRepeatedDecorations } from '../utils/repeated-decorations';

const FLATTEN: Rule = { name: 'flatten-group', reason: 'Each target of {0} takes the decorations of {1} itself.' };
const UNUSED_GROUP: Rule = { name: 'unused-group', reason: 'Nothing takes its decorations from {0}.' };
const NO_MEMBER_FORM: Rule = {
  name: 'no-member-decoration',
  reason: '{0} stays: {1} takes ids, which a member can be given only through a group.',
};

export const flattenDecorations: Pass = {
  name: 'flatten-decorations',
  description: 'Replaces decoration groups by a decoration for each target and member.',
  run({ ir, editor }) {
    const annotations = ir.section(Section.Decorations);
    const groups = new Map<Id, Inst[]>();
    for (const inst of annotations) if (ir.op(inst) === Op.DecorationGroup) groups.set(ir.id(inst), []);
    for (const inst of annotations) if (isDecoration(ir.op(inst))) groups.get(ir.arg(inst, 0))?.push(inst);
    const kept = new Set<Id>();
    for (const inst of annotations) {
      if (ir.op(inst) !== Op.GroupDecorate && ir.op(inst) !== Op.GroupMemberDecorate) continue;
      const group = ir.arg(inst, 0);
      if (!flatten(editor, inst, groups.get(group) ?? [])) kept.add(group);
    }
    for (const group of groups.keys()) {
      if (kept.has(group)) continue;
      editor.step(UNUSED_GROUP, ir.def(group));
      editor.remove(ir.def(group));
    }
    if (groups.size > 0) dropRepeatedDecorations(editor);
  },
};

/** Returns whether it could. */
function flatten(editor: Editor, application: Inst, decorations: readonly Inst[]): boolean {
  const { ir } = editor;
  const isForMembers = ir.op(application) === Op.GroupMemberDecorate;
  const obstacle = isForMembers && decorations.find((inst) => ir.op(inst) === Op.DecorateId);
  if (obstacle) {
    editor.remark(NO_MEMBER_FORM, application, obstacle);
    return false;
  }
  editor.step(FLATTEN, application, ir.def(ir.arg(application, 0)));
  const targets = ir.args(application, 1);
  const stride = isForMembers ? 2 : 1;
  for (let at = 0; at < targets.length; at += stride) {
    for (const inst of decorations) {
      const memberOp = ir.op(inst) === Op.Decorate ? Op.MemberDecorate : Op.MemberDecorateString;
      const args = [...targets.slice(at, at + stride), ...ir.args(inst, 1)];
      editor.emitEffect(application, isForMembers ? memberOp : ir.op(inst), args, inst);
    }
  }
  editor.remove(application);
  return true;
}
