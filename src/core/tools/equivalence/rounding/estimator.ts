import { mixHash } from '../../../base/hash';
import { computePlain } from '../../../exec/interpreter/instructions/evaluate';
import { filled } from '../../../exec/interpreter/state/program';
import type { Computation, Estimator } from '../../../exec/interpreter/state/rounding';
import {
  bitsOf,
  build,
  Cause,
  Certainty,
  Estimate,
  floatOf,
  leavesOf,
  mapLeaves,
  typedLeavesOf,
  Undefined,
  type Datum,
  type Plain,
  type Scalar,
} from '../../../exec/interpreter/state/values';
import { componentOf, type DataType } from '../../../exec/shader/types';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { boundsOf, epsilonOf, probe, type Term } from './error-bounds';

export interface EstimatorOptions {
  /** Takes each close call as it fell, which is right if the other module made the very same calls. */
  readonly trustsCloseCalls: boolean;
  /** Whether an infinity or a NaN may stand for anything, as it may in the module that is being optimized. */
  readonly assumesFinite: boolean;
}

/** These order infinities, and no optimization takes that away. */
const ORDERING: readonly unknown[] = [Glsl.FMin, Glsl.FMax, Glsl.FClamp, Glsl.NMin, Glsl.NMax, Glsl.NClamp, Glsl.FAbs];

const PRECISE: readonly Op[] = [Op.FAdd, Op.FSub, Op.FMul, Op.VectorTimesScalar, Op.FNegate];

function isFloat(type: DataType): boolean {
  return componentOf(type).domain === Domain.Float;
}

/** Whether its very bits are sure. */
function isSettled({ error, bits, floatWidth }: Estimate): boolean {
  return error === 0 && floatOf(bits, floatWidth) !== 0;
}

function termOf(operand: number, type: DataType, scalar: Plain | Estimate): Term {
  const width = isFloat(type) ? type.width : 0;
  const value = width ? floatOf(scalar, width) : 0;
  const { radius = 0, error = 0 } = scalar instanceof Estimate ? scalar : {};
  const isLooseZero = scalar instanceof Estimate && value === 0;
  return { operand, bits: bitsOf(scalar), width, value, radius, error, isLooseZero };
}

function evidenceOf(terms: readonly Term[]): Plain[] {
  return terms.map(({ bits }) => bits);
}

/**
 * Follows, through one run, how far a legal optimization could move each value. Where a small move would change a
 * result by a step, as in a comparison, that is a close call: the result may be anything, and a branch on it makes the
 * rest of the run fragile.
 */
export class ErrorEstimator implements Estimator {
  isFragile = false;
  private closeCalls = 0;
  private digest = 0;

  constructor(private readonly options: EstimatorOptions) {}

  /** Whether both runs met the same close calls on the same bits, so that none can have fallen differently. */
  agreesWith(other: ErrorEstimator): boolean {
    return this.closeCalls === other.closeCalls && this.digest === other.digest;
  }

  bearsOn({ op, type, operandTypes }: Computation): boolean {
    return op !== Op.Bitcast && (isFloat(type) || isFloat(operandTypes[0]));
  }

  estimate(computation: Computation, values: readonly Datum[]): Datum | undefined {
    const { op, type, operandTypes } = computation;
    if (op === Op.Bitcast && type.scalars === 1 && operandTypes[0].scalars === 1) return values[0];
    const terms: Term[] = [];
    let readsLooseBits = false;
    for (const [i, value] of values.entries()) {
      for (const leaf of typedLeavesOf(operandTypes[i], value)) {
        terms.push(termOf(i, leaf.type, leaf.value as Plain | Estimate));
        if (leaf.value instanceof Estimate && (op === Op.Bitcast || !isFloat(leaf.type)))
          readsLooseBits ||= !isSettled(leaf.value);
      }
    }
    const operands = values.map((value) => mapLeaves(value, (leaf) => bitsOf(leaf as Plain | Estimate)));
    const result = computePlain(computation, operands);
    const outcome = result ?? filled(type, () => new Undefined(Cause.Operands, computation.inst));
    if (terms.some(({ error }) => error === Infinity)) return this.blurAll(outcome, type);

    const doubt = (): Datum => this.doubt(outcome, type, evidenceOf(terms));
    if (readsLooseBits) return doubt();
    if (!this.bearsOn(computation)) return result;
    if (result === undefined) {
      const isNear = terms.some(
        (term, i) =>
          term.error > 0 && probe(computation, operands, terms, i, term.error).some((end) => end !== undefined),
      );
      return isNear ? doubt() : undefined;
    }
    if (this.isLostToSpecialValues(computation, terms, result)) return doubt();
    const bounds = boundsOf(computation, operands, terms, result);
    if (!bounds) return doubt();

    const isRequired = computation.isPrecise && PRECISE.includes(op) && terms.every(({ radius }) => radius === 0);
    const certainty = isRequired ? Certainty.Required : bounds.isExact ? Certainty.Exact : Certainty.Rounded;
    const results = leavesOf(result) as Plain[];
    const keepsSigns = computation.keepsSpecialValues && !terms.some(({ isLooseZero }) => isLooseZero);
    return build(type, (part, i) => {
      const value = isFloat(part) ? floatOf(results[i], part.width) : NaN;
      const keepsZero = value === 0 && keepsSigns && certainty !== Certainty.Rounded;
      if (!Number.isFinite(value) || keepsZero) return results[i];
      const radius = isRequired ? 0 : bounds.radii[i];
      return new Estimate(results[i], part.width, Number.isNaN(radius) ? Infinity : radius, certainty);
    });
  }

  near(bits: bigint, width: number, radius: number): Estimate {
    return new Estimate(bits, width, radius + epsilonOf(width), Certainty.Rounded);
  }

  doubt(result: Datum, type: DataType, evidence: readonly (Plain | number)[]): Datum {
    this.note(evidence, result);
    return this.options.trustsCloseCalls ? result : this.blurAll(result, type);
  }

  blur(scalar: Scalar, type: DataType): Scalar {
    if (scalar instanceof Undefined)
      return scalar.cause === Cause.Unsupported ? scalar : new Undefined(Cause.Rounding, scalar.inst);
    if (typeof scalar !== 'object' || scalar instanceof Estimate)
      return new Estimate(bitsOf(scalar), isFloat(type) ? type.width : 0, Infinity, Certainty.Rounded);
    this.isFragile = true;
    return scalar;
  }

  settle(estimate: Estimate): Plain {
    if (estimate.floatWidth > 0 && isSettled(estimate)) return estimate.bits;
    this.note([estimate.bits], estimate.bits);
    if (!this.options.trustsCloseCalls) this.isFragile = true;
    return estimate.bits;
  }

  private blurAll(value: Datum, type: DataType): Datum {
    const leaves = leavesOf(value);
    return build(type, (part, i) => this.blur(leaves[i], part));
  }

  private note(evidence: readonly (Plain | number)[], result: Datum): void {
    let hash = 0;
    for (const item of [...evidence, ...leavesOf(result)]) {
      const bits = typeof item === 'number' ? encodeFloat(item, 64) : typeof item === 'object' ? 0n : BigInt(item);
      hash = mixHash(mixHash(hash, Number(bits >> 32n)), Number(bits & 0xffffffffn));
    }
    this.closeCalls++;
    // A sum, because an optimizer may reorder them.
    this.digest = (this.digest + hash) | 0;
  }

  /** Whether an infinity or a NaN among the operands or in the result leaves it open what the result is. */
  private isLostToSpecialValues(computation: Computation, terms: readonly Term[], result: Datum): boolean {
    const { op, glsl, type, keepsSpecialValues } = computation;
    const given = terms.map(({ value }) => value).filter((value) => !Number.isFinite(value));
    const isSpecial = typedLeavesOf(type, result).some(
      (leaf) => isFloat(leaf.type) && !Number.isFinite(floatOf(leaf.value as Plain, leaf.type.width)),
    );
    if (given.length === 0 && !isSpecial) return false;
    const onlyOrders =
      ORDERING.includes(glsl) || op === Op.FNegate || (op >= Op.FOrdEqual && op <= Op.FUnordGreaterThanEqual);
    if (onlyOrders && !given.includes(NaN)) return false;
    // Another order of the same operations might not overflow, or divide by a zero of the other sign.
    const overflows = given.length === 0 && !(op === Op.FDiv && terms[1].value === 0 && !terms[1].isLooseZero);
    if (overflows || (this.options.assumesFinite && !keepsSpecialValues)) return true;
    this.note(evidenceOf(terms), result);
    return false;
  }
}
