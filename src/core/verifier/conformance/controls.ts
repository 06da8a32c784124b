import { Kind, LoopControl, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { faultRule, type RuleTable } from '../utils/rules';

const UNROLLING = [LoopControl.Unroll, LoopControl.PeelCount, LoopControl.PartialCount];

/** A loop's hints do not contradict each other. */
export const CONTROL_RULES: RuleTable = [
  [
    [Op.LoopMerge],
    faultRule(({ ir }, inst) => {
      const mask = ir.literal(inst, 2);
      const contrary = mask & LoopControl.DontUnroll && UNROLLING.find((hint) => mask & hint);
      return !!contrary && `a loop cannot have both DontUnroll and ${enumerantName(Kind.LoopControl, contrary)}`;
    }),
  ],
];
