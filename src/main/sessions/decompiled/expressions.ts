import { isExecutable } from '../../../core/exec/traces/executable';
import { NO_ID, NO_INST, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { expressionOf, type ExpressionOptions } from '../../../core/tools/decompile';
import type { ExpressionChange } from './models';
import { optionsOfStage } from './stage-source';

const MAX_LENGTH = 240;
/** They shape the code, and compute nothing. */
const STRUCTURE = [Op.Label, Op.Branch, Op.Variable];

/** Undefined for an instruction that is absent, or has no expression. */
export function expressionText(stage: Stage, uid: number, depth?: number): string | undefined {
  return shortExpression(stage.ir, stage.inst(uid), { ...optionsOfStage(stage), depth });
}

export function shortExpression(ir: Module, inst: Inst, options?: ExpressionOptions): string | undefined {
  const op = ir.op(inst);
  const isValue = ir.type(inst) !== NO_ID && !ir.blockOf(inst) && op !== Op.Function;
  if (!(isValue || isExecutable(ir, inst)) || STRUCTURE.includes(op)) return undefined;
  const text = expressionOf(ir, inst, options)
    .map((token) => token.text)
    .join('');
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text || undefined;
}

/** What a step did to an instruction of a function. Undefined if source does not show that. */
export function expressionChange(stages: { before: Stage; after: Stage }, uid: number): ExpressionChange | undefined {
  if (![stages.before, stages.after].some((stage) => stage.ir.blockOf(stage.inst(uid)))) return undefined;
  const successor = successorOf(stages, uid);
  const before = expressionText(stages.before, uid);
  const isOlder = before !== undefined && successor !== uid && stages.before.inst(successor) !== NO_INST;
  const after = isOlder ? asWrittenIn(before, stages.after, successor) : expressionText(stages.after, successor);
  const isUnsaid = (stages.before.inst(uid) && !before) || (successor && !after);
  return isUnsaid || before === after ? undefined : { before, after };
}

/** A value that takes the place of an expression is most often a part of it, and should read as it does there. */
function asWrittenIn(whole: string, stage: Stage, uid: number): string | undefined {
  const texts = [2, 1, 0].map((depth) => expressionText(stage, uid, depth));
  return texts.find((text) => text !== undefined && whole.includes(text)) ?? texts[0];
}

/** What the users of an instruction read in its place, or else the instruction itself if it is left. */
function successorOf({ before, after }: { before: Stage; after: Stage }, uid: number): Inst {
  const id = before.ir.id(before.inst(uid));
  const isStillUsed = after.inst(uid) && after.ir.users(after.ir.id(after.inst(uid))).length > 0;
  for (const user of id && !isStillUsed ? before.ir.users(id) : []) {
    const isAlike = after.inst(user) && after.ir.op(user) === before.ir.op(user);
    if (!isAlike || after.ir.argCount(user) !== before.ir.argCount(user)) continue;
    for (let index = 0; index < before.ir.argCount(user); index++) {
      if (before.ir.isIdArg(user, index) && before.ir.arg(user, index) === id)
        return after.uidOf(after.ir.arg(user, index));
    }
  }
  return after.inst(uid) || NO_INST;
}

export function changeText({ before, after }: ExpressionChange): string {
  return before === undefined ? `${after}` : `${before} → ${after ?? '(removed)'}`;
}
