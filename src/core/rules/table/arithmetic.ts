import { FPFastMathMode, Op } from '../../spirv/generated/enums';
import type { Simplification } from '../simplification';

/** Integers or floats, so that a law that holds for both is written once. */
export interface Arithmetic {
  readonly name: string;
  readonly isFloat: boolean;
  readonly add: Op;
  readonly subtract: Op;
  readonly multiply: Op;
  readonly negate: Op;
}

export const INTEGERS: Arithmetic = {
  name: 'integer',
  isFloat: false,
  add: Op.IAdd,
  subtract: Op.ISub,
  multiply: Op.IMul,
  negate: Op.SNegate,
};

export const FLOATS: Arithmetic = {
  name: 'float',
  isFloat: true,
  add: Op.FAdd,
  subtract: Op.FSub,
  multiply: Op.FMul,
  negate: Op.FNegate,
};

type Liberty = Pick<Simplification, 'needs' | 'inexact'>;

/** For a float rule that keeps every bit unless denormals are flushed or rounding is directed. */
export const EXACT: Liberty = { needs: FPFastMathMode.None };

export function inexact(needs: number): Liberty {
  return { needs, inexact: true };
}

export const IGNORES_ZERO_SIGN = inexact(FPFastMathMode.NSZ);
export const ASSUMES_FINITE = inexact(FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.NSZ);
export const REASSOCIATES = inexact(FPFastMathMode.AllowReassoc | FPFastMathMode.NSZ);
/** Associativity does not give this: it takes the other laws of real numbers too. */
export const DISTRIBUTES = inexact(FPFastMathMode.AllowTransform | FPFastMathMode.NSZ);
export const TRANSFORMS = inexact(FPFastMathMode.AllowTransform);

/** Integer arithmetic wraps, so its laws hold exactly. */
export function onFloats({ isFloat }: Arithmetic, liberty: Liberty): Liberty {
  return isFloat ? liberty : {};
}
