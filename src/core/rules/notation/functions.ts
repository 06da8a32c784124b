// What a rule may compute or ask, beyond opcodes.
import { possibleBits, smear } from '../../analysis/known-bits';
import type { Id, Inst } from '../../ir/handles';
import { scalarTypeOf } from '../../ir/types';
import type { Constant } from '../../semantics/constants/folder';
import { exponentOf, isNormal } from '../../semantics/values/floats';
import { allOnes, sameValue } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import type { Signature } from './opcodes';
import type { Obstacle } from '../simplification';

/** A value that the pattern matched, or a constant computed from such. */
export type Argument = Id | Constant;

interface Declared {
  readonly name: string;
  readonly signature: Signature;
  /**
   * All that a proof may assume, for each component. `a` and `b` are the operands, and W is the width of the pattern's
   * result. The code may decline where this is true, and must where it is false.
   */
  readonly meaning: string;
}

interface Computation extends Declared {
  readonly compute: (m: Matcher, root: Inst, a: Argument, b: Argument) => Constant | undefined;
}

interface Predicate extends Declared {
  /** It only keeps the result valid SPIR-V, or the rewrite worthwhile, so a proof must do without it. */
  readonly isGuard?: boolean;
  /** The remark to leave where it does not hold. */
  readonly otherwise?: Obstacle;
  readonly holds: (m: Matcher, root: Inst, a: Argument, b: Argument) => boolean;
}

export type NamedFunction = Computation | Predicate;

const ILL_CONDITIONED: Obstacle = {
  name: 'ill-conditioned',
  because: 'the combined constant would overflow, underflow, or lose what one of the two contributes',
};

/** From here on, adding a constant and taking it away again is likely meant to round. */
const ROUNDING_MAGNITUDE = 1024;
const TOLERATED_ERROR = 2 ** -9;

function floatsOf(m: Matcher, a: Argument): number[] {
  return m.floats(m.constant(a)!);
}

function bitsIn(m: Matcher, a: Argument): bigint {
  return m.bits(a) ?? (typeof a === 'number' ? possibleBits(m.folder, a) : allOnes(m.widthOf(a)));
}

function rangeOf(m: Matcher, a: Argument, isSigned: boolean): readonly [low: bigint, high: bigint] {
  const [width, bits] = [m.widthOf(a), m.bits(a)];
  if (bits !== undefined) return isSigned ? [BigInt.asIntN(width, bits), BigInt.asIntN(width, bits)] : [bits, bits];
  const [possible, greatest] = [bitsIn(m, a), allOnes(width - 1)];
  return isSigned && possible > greatest ? [-greatest - 1n, greatest] : [0n, possible];
}

function order(name: string, isSigned: boolean, gap: bigint): Predicate {
  return {
    name,
    signature: 'bii',
    meaning: `a ${gap ? '<' : '<='} b, as ${isSigned ? 'signed' : 'unsigned'} numbers.`,
    holds: (m, _, a, b) =>
      (m.bits(a) ?? m.bits(b)) !== undefined && rangeOf(m, a, isSigned)[1] + gap <= rangeOf(m, b, isSigned)[0],
  };
}

/** The sum of two shift amounts and the width that it is measured against, unless either shift is undefined. */
function totalShift(m: Matcher, root: Inst, a: Argument, b: Argument): { total: bigint; width: bigint } | undefined {
  const width = BigInt(m.widthOf(m.ir.id(root)));
  const [first = width, second = width] = [m.bits(a), m.bits(b)];
  return first < width && second < width ? { total: first + second, width } : undefined;
}

/** A predicate on each component of two float constants and of what `op` makes of them. */
function combines(
  op: Op,
  isSound: (result: number, a: number, b: number, width: number) => boolean,
): Predicate['holds'] {
  return (m, root, a, b) => {
    const type = m.ir.type(root);
    const operands = [m.spread(type, m.constant(a)!), m.spread(type, m.constant(b)!)];
    const combined = m.folder.compute(op, type, operands);
    if (!combined) return false;
    const [firsts, seconds] = operands.map((operand) => m.floats(operand));
    return m.floats(combined).every((result, i) => isSound(result, firsts[i], seconds[i], m.workingWidth(root)));
  };
}

function isSoundScale(result: number, a: number, b: number, width: number): boolean {
  return isNormal(result, width) || (result === 0 && (a === 0 || b === 0));
}

function isFaithfulSum(total: number, first: number, second: number, width: number): boolean {
  const undoesRounding = Math.abs(first) >= ROUNDING_MAGNITUDE && Math.abs(total) < Math.abs(first) / 2;
  // The second may be a small guard against zero, which matters when the variable cancels the first.
  const keepsSecond = Math.abs(total - first - second) <= Math.abs(second) * TOLERATED_ERROR;
  return (total === 0 || isNormal(total, width)) && keepsSecond && !undoesRounding;
}

function guard(name: string, signature: Signature, meaning: string, holds: Predicate['holds']): Predicate {
  return { name, signature, meaning, holds, isGuard: true };
}

function conditioning(name: string, meaning: string, holds: Predicate['holds']): Predicate {
  return { name, signature: 'bff', meaning, holds, otherwise: ILL_CONDITIONED };
}

const DECLARED: readonly NamedFunction[] = [
  {
    name: 'smear',
    signature: 'ii',
    meaning: 'The least number of the form 2^n - 1 that is at least a, unsigned.',
    compute: (m, _, a) => (m.bits(a) === undefined ? undefined : m.filled(m.typeIdOf(a), smear(m.bits(a)!))),
  },
  {
    name: 'total-shift',
    signature: 'jij',
    meaning: 'a + b as unsigned numbers, without wrapping. The rule applies only where that is less than W.',
    compute(m, root, a, b) {
      const shift = totalShift(m, root, a, b);
      return shift && shift.total < shift.width ? m.filled(m.typeIdOf(b), shift.total) : undefined;
    },
  },
  {
    name: 'last-bit',
    signature: 'ii',
    meaning: 'W - 1, in the type of a.',
    compute: (m, root, a) => m.filled(m.typeIdOf(a), BigInt(m.widthOf(m.ir.id(root)) - 1)),
  },
  {
    name: 'shifts-out',
    signature: 'bij',
    meaning: 'a < W, b < W and a + b >= W, as unsigned numbers, without wrapping.',
    holds(m, root, a, b) {
      const shift = totalShift(m, root, a, b);
      return shift !== undefined && shift.total >= shift.width;
    },
  },
  {
    name: 'same-amount',
    signature: 'bij',
    meaning: 'a = b as unsigned numbers, whatever their widths.',
    holds: (m, _, a, b) => m.bits(a) !== undefined && m.bits(a) === m.bits(b),
  },
  {
    name: 'equal',
    signature: 'baa',
    meaning: 'The constants a and b have the same bits.',
    holds: (m, _, a, b) => sameValue(m.constant(a)!.value, m.constant(b)!.value),
  },
  {
    name: 'within',
    signature: 'bii',
    meaning: 'a & ~b = 0.',
    holds: (m, _, a, b) => m.bits(b) !== undefined && (bitsIn(m, a) & ~m.bits(b)!) === 0n,
  },
  {
    name: 'disjoint',
    signature: 'bii',
    meaning: 'a & b = 0.',
    holds: (m, _, a, b) => m.bits(b) !== undefined && (bitsIn(m, a) & m.bits(b)!) === 0n,
  },
  {
    name: 'lacks-bit',
    signature: 'bii',
    meaning: '~a & b != 0.',
    holds: (m, _, a, b) => m.bits(b) !== undefined && (~bitsIn(m, a) & m.bits(b)!) !== 0n,
  },
  order('below', false, 1n),
  order('at-most', false, 0n),
  order('signed-below', true, 1n),
  order('signed-at-most', true, 0n),
  {
    name: 'narrower',
    signature: 'bac',
    meaning: 'The width of a is less than that of b.',
    holds: (m, _, a, b) => m.widthOf(a) < m.widthOf(b),
  },
  {
    name: 'power-of-two',
    signature: 'bf',
    meaning: 'The constant a is 2^n or -2^n for a whole n.',
    holds: (m, _, a) => floatsOf(m, a).every((x) => Number.isFinite(x) && Math.abs(x) === 2 ** exponentOf(x)),
  },
  {
    name: 'normal',
    signature: 'bf',
    meaning: 'The constant a is no zero, denormal, infinity or NaN.',
    holds: (m, root, a) => floatsOf(m, a).every((x) => isNormal(x, m.workingWidth(root))),
  },
  {
    name: 'identity',
    signature: 'bf',
    meaning: 'The constant a is a square matrix with ones on its diagonal, and zeros of either sign elsewhere.',
    holds(m, _, a) {
      const { count, parts } = m.typeOf(a)!;
      return parts[0].count === count && floatsOf(m, a).every((x, i) => x === (i % (count! + 1) === 0 ? 1 : 0));
    },
  },
  conditioning('sound-product', 'a * b is normal, or is zero where a or b is.', combines(Op.FMul, isSoundScale)),
  conditioning(
    'sound-quotient',
    'b is not zero; a / b is normal, or is zero where a is.',
    combines(Op.FDiv, isSoundScale),
  ),
  conditioning(
    'sound-divisor',
    'a * b is normal.',
    combines(Op.FMul, (product, _a, _b, width) => isNormal(product, width)),
  ),
  {
    ...conditioning(
      'sound-sum',
      'a + b is zero or normal, keeps b, and undoes no rounding.',
      combines(Op.FAdd, isFaithfulSum),
    ),
    isGuard: true,
  },
  guard('variable', 'ba', 'a is no constant.', (m, _, a) => !m.constant(a)),
  guard('modelled', 'ba', 'a is no pointer, and of no other opaque type.', (m, _, a) => m.typeOf(a) !== undefined),
  guard('same-type', 'bac', 'a and b agree in sign and shape too.', (m, _, a, b) => m.typeIdOf(a) === m.typeIdOf(b)),
  guard('other-width', 'bac', 'a and b differ in width.', (m, _, a, b) => m.widthOf(a) !== m.widthOf(b)),
  guard(
    'unsigned',
    'bi',
    'The type of a is unsigned.',
    (m, _, a) => m.ir.literal(m.ir.def(scalarTypeOf(m.ir, m.typeIdOf(a))), 1) === 0,
  ),
  guard('may-choose-all', 'bb', 'The version of SPIR-V lets the scalar a choose between vectors.', (m) =>
    m.allowsScalarCondition(),
  ),
];

export const FUNCTIONS: ReadonlyMap<string, NamedFunction> = new Map(DECLARED.map((each) => [each.name, each]));
