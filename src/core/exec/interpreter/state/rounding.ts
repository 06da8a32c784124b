import type { Inst } from '../../../ir/handles';
import type { Operation } from '../../../semantics/operations/operation';
import type { Glsl, Op } from '../../../spirv/generated/enums';
import type { DataType } from '../../shader/types';
import type { Datum, Estimate, Plain, Scalar } from './values';

/** An operation at the types that an instruction gives it. */
export interface Computation {
  readonly inst: Inst;
  readonly op: Op;
  readonly glsl: Glsl | undefined;
  readonly operation: Operation;
  readonly type: DataType;
  readonly operandTypes: readonly DataType[];
  /** The same, as the evaluator takes them. */
  readonly operands: readonly { readonly type: DataType }[];
  /** The same for one component, where components do not mix. */
  readonly lane: Computation | undefined;
  /** Whether the module forbids contracting and reassociating it. */
  readonly isPrecise: boolean;
  /** Whether the module demands that infinities, NaNs and the sign of zero come out right. */
  readonly keepsSpecialValues: boolean;
}

/** A hook that makes floats carry how far they could move. Only it makes and resolves an `Estimate`. */
export interface Estimator {
  /** Whether control or an address depended on a close call. */
  isFragile: boolean;
  /** Whether it wants to see the computation even on plain operands. */
  bearsOn(computation: Computation): boolean;
  /** Undefined where the result is undefined in any case. */
  estimate(computation: Computation, values: readonly Datum[]): Datum | undefined;
  /** A float that came from outside, for operands that may have moved. */
  near(bits: bigint, width: number, radius: number): Estimate;
  /** Notes a close call, which `evidence` tells from others. */
  doubt(result: Datum, type: DataType, evidence: readonly (Plain | number)[]): Datum;
  /** The same scalar, now good for nothing but going on. */
  blur(scalar: Scalar, type: DataType): Scalar;
  /** For control or an address. */
  settle(estimate: Estimate): Plain;
}
