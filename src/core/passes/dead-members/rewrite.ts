import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import { bitWidthOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { isMemberDecoration, isPlainAccessChain } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import type { Selector, StructUse } from './struct-uses';
import { firstOperandOf, operationOf } from './survey';

const DEAD_INSERT: Rule = {
  name: 'dead-member-insert',
  reason: '{0} inserts into member {#2} of {1}, which nothing reads.',
};
const DEAD_WRITE: Rule = {
  name: 'dead-member-write',
  reason: '{0} serves only to write member {#2} of {1}, which nothing reads.',
};

/** By member: whether it stays. */
export type LiveMembers = readonly boolean[];

/** Removes the inserts and the stores that lead into a dead member. No other code selects one. */
export function removeDeadWrites(editor: Editor, struct: StructUse, isLive: LiveMembers): void {
  const { ir } = editor;
  for (const { inst, member } of struct.selectors) {
    if (isLive[member] || !ir.isAttached(inst)) continue;
    if (operationOf(ir, inst) === Op.CompositeInsert) {
      editor.step(DEAD_INSERT, inst, ir.def(struct.type), member);
      editor.replace(inst, ir.arg(inst, firstOperandOf(ir, inst) + 1));
    } else {
      editor.step(DEAD_WRITE, inst, ir.def(struct.type), member);
      const writes = new Set([inst]);
      for (const write of writes) {
        if (isPlainAccessChain(ir.op(write))) for (const user of ir.users(ir.id(write))) writes.add(user);
      }
      for (const write of [...writes].reverse()) editor.remove(write);
    }
  }
}

/** Takes the dead members out of a type and its values, and renumbers all that names the others. */
export function trimStruct(editor: Editor, struct: StructUse, isLive: LiveMembers): void {
  const { ir } = editor;
  let liveCount = 0;
  const renumbered = isLive.map((stays) => (stays ? liveCount++ : undefined));
  for (const inst of [ir.def(struct.type), ...struct.builders]) {
    const kept = ir.args(inst).filter((_, member) => isLive[member]);
    editor.rewrite(inst, ir.op(inst), kept);
  }
  for (const selector of struct.selectors) {
    const member = renumbered[selector.member];
    if (member !== undefined && member !== selector.member && ir.isAttached(selector.inst))
      select(editor, selector, member);
  }
  for (const inst of new Set(ir.annotations(struct.type))) {
    const op = ir.op(inst);
    if (op === Op.GroupMemberDecorate) {
      renumberGroupTargets(editor, inst, struct.type, renumbered);
    } else if (op === Op.MemberName || isMemberDecoration(op)) {
      const member = renumbered[ir.literal(inst, 1)];
      if (member === undefined) editor.remove(inst);
      else editor.setArg(inst, 1, member);
    }
  }
}

function select(editor: Editor, { inst, operand }: Selector, member: number): void {
  const { ir } = editor;
  if (!ir.isIdArg(inst, operand)) return editor.setArg(inst, operand, member);
  const type = ir.typeOf(ir.arg(inst, operand));
  const index = editor.declare(Op.Constant, type, bitWidthOf(ir, type) > 32 ? [member, 0] : [member]);
  // A global must follow what it uses.
  if (!ir.functionOf(inst)) editor.move(ir.def(index), editor.after(ir.def(type)));
  editor.setArg(inst, operand, index);
}

function renumberGroupTargets(editor: Editor, inst: Inst, type: Id, renumbered: readonly (number | undefined)[]): void {
  const { ir } = editor;
  const args: number[] = [ir.arg(inst, 0)];
  for (let i = 1; i < ir.argCount(inst); i += 2) {
    const target = ir.arg(inst, i);
    const member = target === type ? renumbered[ir.literal(inst, i + 1)] : ir.literal(inst, i + 1);
    if (member !== undefined) args.push(target, member);
  }
  if (args.length === 1) editor.remove(inst);
  else editor.rewrite(inst, Op.GroupMemberDecorate, args);
}
