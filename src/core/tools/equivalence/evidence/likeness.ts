import {
  floatOf,
  leavesOf,
  typedLeavesOf,
  Undefined,
  type Datum,
  type TypedScalar,
} from '../../../exec/interpreter/state/values';
import type { DataType } from '../../../exec/shader/types';
import { Domain } from '../../../semantics/values/values';

export enum Likeness {
  Equal,
  /** Rounding, or what may be assumed of infinities and NaNs, may explain it. */
  Near,
  Apart,
}

const [NEAR, HUGE] = [1e-3, 1e6];

/** Whether it is a number that can be apart from another. */
export function isOrdinary({ type, value }: TypedScalar): boolean {
  return typeof value !== 'object' && (type.domain !== Domain.Float || Math.abs(floatOf(value, type.width)) < HUGE);
}

export function likenessOf({ type, value: a }: TypedScalar, b: Datum | undefined): Likeness {
  if (a === b || typeof a === 'object') return Likeness.Equal;
  if (b instanceof Undefined || type.domain !== Domain.Float || typeof b !== 'bigint') return Likeness.Apart;
  const [x, y] = [floatOf(a, type.width), floatOf(b, type.width)];
  const size = Math.max(Math.abs(x), Math.abs(y));
  return size < HUGE && Math.abs(x - y) > NEAR * Math.max(size, 0.1) ? Likeness.Apart : Likeness.Near;
}

/** Scalar by scalar. */
export function likenessesOf(type: DataType, a: Datum, b: Datum): Likeness[] {
  const others = leavesOf(b);
  return typedLeavesOf(type, a).map((leaf, i) => likenessOf(leaf, others[i]));
}
