import type { Inst } from '../../ir/handles';
import { Kind, LoopControl, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

const UNROLLING = [LoopControl.Unroll, LoopControl.PeelCount, LoopControl.PartialCount];

/** A loop's hints do not contradict each other. */
function loopControlFault({ ir }: Verification, inst: Inst): string | false {
  const mask = ir.literal(inst, 2);
  const contrary = mask & LoopControl.DontUnroll && UNROLLING.find((hint) => mask & hint);
  return !!contrary && `a loop cannot have both DontUnroll and ${enumerantName(Kind.LoopControl, contrary)}`;
}

export const CONTROL_RULES: RuleTable = [[[Op.LoopMerge], loopControlFault]];
