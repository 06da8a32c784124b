import { decodeFloat } from '../../../semantics/values/floats';
import { Shape } from '../../../semantics/values/values';
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Layout } from '../../shader/layout';
import type { Region } from './regions';
import { partOf, type DataType } from '../../shader/types';

/** Why a value is undefined. */
export enum Cause {
  Unwritten = 'read before it was written',
  Declared = 'declared undefined',
  Operands = 'not defined for its operands',
  OutOfRange = 'out of range',
  Inactive = 'taken from an inactive invocation',
  Unsupported = 'not supported',
  /** It would be defined if an operand had been rounded another way. */
  Rounding = 'not defined as its operands were rounded',
}

/** A scalar that may be anything. What is computed from it is the same object, so it tells where it began. */
export class Undefined {
  constructor(
    readonly cause: Cause,
    readonly inst: Inst,
  ) {}
}

export class Pointer {
  constructor(
    readonly region: Region,
    readonly offset: number,
    readonly layout: Layout,
  ) {}
}

/** A digest of what was handed to the world outside the shader. Floats enter it smoothly. */
export interface Signature {
  readonly hash: number;
  readonly phase: number;
  /** How far rounding may have moved the phase. */
  readonly error: number;
}

/** An image, a sampler, an acceleration structure, or the state of a ray query. */
export class Handle {
  constructor(
    /** Such as `set 0 binding 2[3]`. */
    readonly place: string,
    readonly name: string,
    readonly signature: Signature,
    /** Of a sampled image. */
    readonly image?: Handle,
    /** The variable that holds it. */
    readonly variable: Id = NO_ID,
    /** Of a sampled image that the shader put together. */
    readonly sampler?: Scalar,
  ) {}
}

/** A number is its bits, zero-extended. */
export type Plain = bigint | boolean;

/** How sure it is that every legal way to compute a float gives these very bits. */
export enum Certainty {
  /** Only the radius is sure. */
  Rounded,
  /** No step needed rounding, in any order. The radius counts once a later step does. */
  Exact,
  /** The module forbids any other way. */
  Required,
}

/** A scalar that a legal optimization may change. Only `verify` makes these, and no observer sees one. */
export class Estimate {
  constructor(
    readonly bits: Plain,
    /** Of the float that the bits are, even while they pass as an integer. 0 if they never were one. */
    readonly floatWidth: number,
    readonly radius: number,
    readonly certainty: Certainty,
  ) {}

  /** How far from `bits` the value may be. */
  get error(): number {
    return this.certainty === Certainty.Rounded ? this.radius : 0;
  }
}

export type Scalar = Plain | Undefined | Pointer | Handle | Estimate;

/** A value at run time. A matrix is a list of columns. Values are immutable and may share parts. */
export type Datum = Scalar | readonly Datum[];

export function isComposite(value: Datum): value is readonly Datum[] {
  return Array.isArray(value);
}

/** Whether the constant evaluator can take it. */
export function isPlain(value: Datum): boolean {
  return typeof value !== 'object' || (isComposite(value) && value.every(isPlain));
}

export function leavesOf(value: Datum, leaves: Scalar[] = []): Scalar[] {
  if (isComposite(value)) for (const part of value) leavesOf(part, leaves);
  else leaves.push(value);
  return leaves;
}

/** A value of a type, made scalar by scalar. */
export function build(type: DataType, make: (type: DataType, index: number) => Scalar): Datum {
  let index = 0;
  const visit = (whole: DataType): Datum => {
    if (whole.shape === Shape.Scalar) return make(whole, index++);
    const parts: Datum[] = [];
    for (let i = 0; i < (whole.count ?? 0); i++) parts.push(visit(partOf(whole, i)));
    return parts;
  };
  return visit(type);
}

export function mapLeaves(value: Datum, map: (leaf: Scalar) => Scalar): Datum {
  return isComposite(value) ? value.map((part) => mapLeaves(part, map)) : map(value);
}

export interface TypedScalar {
  readonly type: DataType;
  readonly value: Scalar;
}

/** The scalars of a value with their types, in order. */
export function typedLeavesOf(type: DataType, value: Datum, leaves: TypedScalar[] = []): TypedScalar[] {
  if (isComposite(value)) value.forEach((part, i) => typedLeavesOf(partOf(type, i), part, leaves));
  else leaves.push({ type, value });
  return leaves;
}

/** The reason that must not be lost comes first: what is not supported can support no verdict. */
export function firstUndefined(value: Datum): Undefined | undefined {
  const found = leavesOf(value).filter((leaf) => leaf instanceof Undefined);
  return found.find(({ cause }) => cause === Cause.Unsupported) ?? found.at(0);
}

export function bitsOf(scalar: Plain | Estimate): Plain {
  return scalar instanceof Estimate ? scalar.bits : scalar;
}

export function floatOf(scalar: Plain | Estimate, width: number): number {
  return decodeFloat(bitsOf(scalar) as bigint, width);
}

export function isNumeric(scalar: Scalar): scalar is Plain | Estimate {
  return typeof scalar !== 'object' || scalar instanceof Estimate;
}
