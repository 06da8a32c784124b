import type { Editor } from '../../ir/editor';
import type { Id } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';
import { updateDebugTypes } from './debug-types';
import { LAST_MEMBER, LOOK_ALIKE } from './obstacles';
import { removeDeadWrites, trimStruct, type LiveMembers } from './rewrite';
import type { StructUse } from './struct-uses';
import { surveyStructs } from './survey';

const DEAD_MEMBERS: Rule = { name: 'dead-members', reason: 'Nothing reads {#1} of the {#2} members of {0}.' };

export const eliminateDeadMembers: Pass = {
  name: 'eliminate-dead-members',
  description: 'Removes struct members that nothing reads, and keeps the offsets of the others.',
  run({ ir, editor }) {
    const trimmed = new Map<Id, LiveMembers>();
    for (const family of familiesOf(surveyStructs(ir))) {
      const isLive = liveMembersOf(editor, family);
      const deadCount = isLive.filter((stays) => !stays).length;
      if (deadCount === 0) continue;
      for (const struct of family) removeDeadWrites(editor, struct, isLive);
      editor.step(DEAD_MEMBERS, ir.def(family[0].type), deadCount, isLive.length);
      for (const struct of family) {
        trimStruct(editor, struct, isLive);
        trimmed.set(struct.type, isLive);
      }
    }
    if (trimmed.size > 0) updateDebugTypes(editor, trimmed);
  },
};

/** Groups the types that must keep the same members. */
function familiesOf(structs: readonly StructUse[]): StructUse[][] {
  const unplaced = new Set(structs);
  const families: StructUse[][] = [];
  for (const first of structs) {
    if (!unplaced.delete(first)) continue;
    const family = [first];
    for (const { twins } of family) for (const twin of twins.keys()) if (unplaced.delete(twin)) family.push(twin);
    families.push(family);
  }
  return families;
}

/** Also leaves a remark on each member that stays without being read. */
function liveMembersOf(editor: Editor, family: readonly StructUse[]): LiveMembers {
  const isWhole = family.some(({ obstacle }) => obstacle);
  const isNeeded = family[0].isRead.map((_, member) => isWhole || family.some(({ isRead }) => isRead[member]));
  const wouldBeEmpty = !isNeeded.includes(true);
  const isLive = isNeeded.map((needed, member) => needed || (wouldBeEmpty && member === 0));
  for (const { type, isRead, twins, obstacle } of family) {
    const def = editor.ir.def(type);
    const [copy = def] = twins.values();
    const { rule, inst } = obstacle ?? { rule: wouldBeEmpty ? LAST_MEMBER : LOOK_ALIKE, inst: copy };
    isLive.forEach((stays, member) => {
      if (stays && !isRead[member]) editor.remark(rule, def, inst, member);
    });
  }
  return isLive;
}
