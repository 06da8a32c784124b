import type { Inst } from '../../ir/handles';
import { decodeFloat } from '../../semantics/values/floats';
import { Shape } from '../../semantics/values/values';
import { formatScalar } from '../interpreter/state/format';
import { bitsOf, Cause, Handle, isNumeric, Undefined, type Scalar } from '../interpreter/state/values';
import { SCALAR_TYPES, widthOf, type DataType, type ScalarType } from '../shader/types';

const FLAWS = [undefined, 'infinite', 'NaN', 'undefined'] as const;

/** What sets a scalar apart, so that it can be followed back through arithmetic. */
export type Flaw = NonNullable<(typeof FLAWS)[number]>;

export interface ShownScalar {
  readonly text: string;
  readonly flaw?: Flaw;
}

/** Nine bytes for each. */
export interface Scalars {
  /** The flaw in the top bits. The rest is an index into SCALAR_TYPES, or TEXT. */
  readonly kinds: Uint8Array;
  /** A number's bits, the index of a text, or an undefined value's cause and instruction. */
  readonly bits: BigUint64Array;
}

const FLAW_SHIFT = 6;
const TEXT = (1 << FLAW_SHIFT) - 1;
const CAUSES = Object.values(Cause);
const NO_SIGNATURE = { hash: 0, phase: 0, error: 0 };

export function flawOf(value: Scalar, type: ScalarType | undefined): Flaw | undefined {
  if (value instanceof Undefined) return 'undefined';
  if (typeof value !== 'bigint' || !type?.startsWith('f')) return undefined;
  const number = decodeFloat(value, widthOf(type));
  return Number.isFinite(number) ? undefined : Number.isNaN(number) ? 'NaN' : 'infinite';
}

const leafCounts = new WeakMap<DataType, number>();

/** How many scalars a value has. `type.scalars` is a bound, for which an empty element counts as one. */
export function leafCountOf(type: DataType): number {
  if (type.shape === Shape.Scalar) return 1;
  let count = leafCounts.get(type);
  if (count !== undefined) return count;
  count = type.parts.reduce((sum, part) => sum + leafCountOf(part), 0);
  leafCounts.set(type, (count *= type.shape === Shape.Struct ? 1 : (type.count ?? 0)));
  return count;
}

export function showScalar(value: Scalar, type: ScalarType | undefined): ShownScalar {
  return { text: formatScalar(value, type), flaw: flawOf(value, type) };
}

/** Fills a table of scalars. Room that is never used takes no memory. */
export class ScalarWriter {
  length = 0;
  private readonly kinds: Uint8Array;
  private readonly bits: BigUint64Array;

  constructor(
    readonly capacity: number,
    private readonly texts: Map<string, number>,
  ) {
    this.kinds = new Uint8Array(capacity);
    this.bits = new BigUint64Array(capacity);
  }

  push(value: Scalar, type: ScalarType | undefined): void {
    const index = this.length++;
    let kind = TEXT;
    if (value instanceof Undefined) {
      this.bits[index] = (BigInt(CAUSES.indexOf(value.cause)) << 32n) | BigInt(value.inst);
    } else if (isNumeric(value) && type) {
      kind = SCALAR_TYPES.indexOf(type);
      this.bits[index] = BigInt(bitsOf(value));
    } else {
      const text = formatScalar(value, type);
      if (!this.texts.has(text)) this.texts.set(text, this.texts.size);
      this.bits[index] = BigInt(this.texts.get(text)!);
    }
    this.kinds[index] = kind | (FLAWS.indexOf(flawOf(value, type)) << FLAW_SHIFT);
  }

  finish(): Scalars {
    return { kinds: this.kinds.slice(0, this.length), bits: this.bits.slice(0, this.length) };
  }
}

export function flawAt({ kinds }: Scalars, index: number): Flaw | undefined {
  return FLAWS[kinds[index] >> FLAW_SHIFT];
}

/** A pointer comes back as a handle, of which only the name counts. */
export function scalarAt(scalars: Scalars, index: number, texts: readonly string[]): Scalar {
  const bits = scalars.bits[index];
  if (flawAt(scalars, index) === 'undefined')
    return new Undefined(CAUSES[Number(bits >> 32n)], Number(BigInt.asUintN(32, bits)) as Inst);
  return scalars.kinds[index] === TEXT ? new Handle('', texts[Number(bits)], NO_SIGNATURE) : bits;
}

export interface StoredScalar {
  readonly value: Scalar;
  readonly type: ScalarType | undefined;
}

export function storedAt(scalars: Scalars, index: number, texts: readonly string[]): StoredScalar {
  return { value: scalarAt(scalars, index, texts), type: SCALAR_TYPES.at(scalars.kinds[index] & TEXT) };
}

export function shownAt(scalars: Scalars, index: number, texts: readonly string[]): ShownScalar {
  const { value, type } = storedAt(scalars, index, texts);
  return showScalar(value, type);
}
