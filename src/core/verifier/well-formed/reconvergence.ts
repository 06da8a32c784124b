import { cfgOf, NO_NODE, type Cfg } from '../../analysis/cfg';
import { ExecutionMode, Op } from '../../spirv/generated/enums';
import { isMerge } from '../../spirv/opcodes';
import { Section } from '../../ir/sections';
import type { Verification } from '../utils/verification';

/** Under maximal reconvergence, paths may join only where the structure says so. */
export function checkReconvergence(check: Verification): void {
  const { ir } = check;
  const modes = ir
    .section(Section.ExecutionModes)
    .filter((inst) => ir.literal(inst, 1) === (ExecutionMode.MaximallyReconvergesKHR as number));
  const reached = new Set(modes.map((inst) => ir.arg(inst, 0)));
  for (const func of reached) {
    if (ir.opOf(func) !== Op.Function || !ir.entryBlock(func)) continue;
    for (const inst of ir.functionInstructions(func)) if (ir.op(inst) === Op.FunctionCall) reached.add(ir.arg(inst, 0));
    checkJoins(check, cfgOf(ir, func));
  }
}

function checkJoins(check: Verification, cfg: Cfg): void {
  const { ir } = check;
  cfg.blocks.forEach((block, node) => {
    const terminator = ir.terminator(block);
    if (ir.op(terminator) === Op.BranchConditional && cfg.successors[node].length === 1) {
      check.report(terminator, 'with MaximallyReconvergesKHR, the two targets of OpBranchConditional must differ');
    }
    if (cfg.predecessors[node].length < 2 || cfg.continueTarget[node] !== NO_NODE) return;
    if (ir.users(block).some((user) => isMerge(ir.op(user)) || ir.op(user) === Op.Switch)) return;
    check.report(
      ir.def(block),
      `with MaximallyReconvergesKHR, paths may not join at %${block}, which is no loop header, merge block, continue target or case`,
    );
  });
}
