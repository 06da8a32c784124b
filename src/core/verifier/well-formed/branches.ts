import { Version } from '../../spirv/binary';
import { Op } from '../../spirv/generated/enums';
import { isBranch, isMerge } from '../../spirv/opcodes';
import type { Inst } from '../../ir/handles';
import { BOOL, expectOperand, INT } from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

function checkConditional(check: Verification, inst: Inst): void {
  const { ir } = check;
  expectOperand(check, inst, 0, BOOL);
  if (ir.argCount(inst) !== 3 && ir.argCount(inst) !== 5)
    check.report(inst, 'OpBranchConditional takes two weights or none');
  if (ir.version >= (Version.V1_6 as number) && ir.arg(inst, 1) === ir.arg(inst, 2)) {
    check.report(inst, 'from SPIR-V 1.6 on, the two targets of OpBranchConditional must differ');
  }
}

function checkLoopMerge(check: Verification, inst: Inst): void {
  const { ir } = check;
  const merge = ir.arg(inst, 0);
  if (merge === ir.blockOf(inst)) check.report(inst, `the loop header %${merge} is its own merge block`);
  if (merge === ir.arg(inst, 1))
    check.report(inst, `block %${merge} is both the merge block and the continue target of its loop`);
}

function checkMergeIsUnique(check: Verification, label: Inst): void {
  const { ir } = check;
  const block = ir.id(label);
  if (ir.hasOneUse(block)) return;
  const merges = ir.users(block).filter((user) => isMerge(ir.op(user)) && ir.arg(user, 0) === block);
  const other = merges.find((merge) => merge !== merges[0]);
  if (!other) return;
  const [first] = merges;
  check.report(first, `block %${block} is the merge block of both %${ir.blockOf(other)} and %${ir.blockOf(first)}`);
}

function checkEntryIsNoTarget(check: Verification, func: Inst): void {
  const { ir } = check;
  const entry = ir.entryBlock(ir.id(func));
  const branch = entry && ir.users(entry).find((user) => isBranch(ir.op(user)));
  if (branch) check.report(branch, `nothing may branch to the function's entry block %${entry}`);
}

/** What holds for branches and merges in every module, and in unreachable blocks too. */
export const BRANCH_RULES: RuleTable = [
  [[Op.BranchConditional], checkConditional],
  [[Op.Switch], (check, inst) => void expectOperand(check, inst, 0, INT)],
  [[Op.LoopMerge], checkLoopMerge],
  [[Op.Label], checkMergeIsUnique],
  [[Op.Function], checkEntryIsNoTarget],
];
