// Compiled code holds a value as its scalars in order. These turn them into the interpreter's values and back.
import { NO_INST } from '../../../../ir/handles';
import { Domain } from '../../../../semantics/values/values';
import { build, Cause, leavesOf, Undefined, type Datum, type Scalar } from '../../../interpreter/state/values';
import type { DataType } from '../../../shader/types';
import type { Kind } from '../code/code';
import { floatOfWord, wordOfFloat } from './float-words';

const UNWRITTEN = new Undefined(Cause.Unwritten, NO_INST);

export interface Leaf {
  readonly type: DataType;
  readonly kind: Kind;
}

/** A value's type, and its scalars. */
export interface Form {
  readonly type: DataType;
  readonly leaves: readonly Leaf[];
}

export function toScalar({ type, kind }: Leaf, held: unknown): Scalar {
  if (kind === 'o') return type.domain === Domain.None && typeof held !== 'object' ? UNWRITTEN : (held as Scalar);
  if (type.domain === Domain.Boolean) return held !== 0;
  return BigInt((kind === 'f' ? wordOfFloat(held as number) : (held as number)) >>> 0);
}

/** An undefined number becomes 0. */
export function fromScalar({ type, kind }: Leaf, scalar: Scalar): unknown {
  if (kind === 'o') return type.domain !== Domain.None && typeof scalar === 'object' ? 0n : scalar;
  const word = typeof scalar === 'object' ? 0 : Number(scalar) | 0;
  return kind === 'f' ? floatOfWord(word) : word;
}

/** Several values from one list of scalars. */
export function toData(forms: readonly Form[], held: readonly unknown[]): Datum[] {
  let next = 0;
  return forms.map(({ type, leaves }) => build(type, (_, i) => toScalar(leaves[i], held[next++])));
}

export function fromDatum({ leaves }: Form, value: Datum | undefined): unknown[] {
  const scalars = leavesOf(value ?? UNWRITTEN);
  return leaves.map((leaf, i) => fromScalar(leaf, scalars.at(i) ?? UNWRITTEN));
}
