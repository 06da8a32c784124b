import { Glsl, Op } from '../../spirv/generated/enums';
import { glsl, type Code } from '../simplification';

function range(first: Code, last: Code): Code[] {
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

export const INTEGER_COMPARISONS: readonly Code[] = range(Op.IEqual, Op.SLessThanEqual);
export const FLOAT_COMPARISONS: readonly Code[] = range(Op.FOrdEqual, Op.FUnordGreaterThanEqual);
export const SHIFTS: readonly Code[] = range(Op.ShiftRightLogical, Op.ShiftLeftLogical);

/** Operations that compute each component of their result from the same component of their vector operands. */
export const COMPONENTWISE: ReadonlySet<Code> = new Set([
  ...range(Op.ConvertFToU, Op.QuantizeToF16),
  ...range(Op.SNegate, Op.VectorTimesScalar),
  ...range(Op.LogicalEqual, Op.Select),
  ...INTEGER_COMPARISONS,
  ...FLOAT_COMPARISONS,
  ...range(Op.ShiftRightLogical, Op.BitCount),
  ...range(glsl(Glsl.Round), glsl(Glsl.InverseSqrt)),
  ...range(glsl(Glsl.FMin), glsl(Glsl.FMix)),
  ...range(glsl(Glsl.Step), glsl(Glsl.Fma)),
  ...range(glsl(Glsl.NMin), glsl(Glsl.NClamp)),
]);
