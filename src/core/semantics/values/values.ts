export enum Shape {
  Scalar,
  Vector,
  Matrix,
  Array,
  Struct,
}

export enum Domain {
  /** An array or a struct. */
  None,
  Boolean,
  Integer,
  Float,
}

/** A type as evaluation sees it, apart from any module. */
export interface ValueType {
  readonly shape: Shape;
  /** Of a scalar, or of the components of a vector or matrix. So is `width`. */
  readonly domain: Domain;
  readonly width: number;
  /** The number of parts; undefined for a scalar, and for an array whose length is not fixed yet. */
  readonly count: number | undefined;
  /** The members of a struct, or the one type of all elements. */
  readonly parts: readonly ValueType[];
}

/** An array of any length whose elements are all the same. */
interface Repeated {
  readonly element: Value;
}

/**
 * A number is its bits, zero-extended, so the sign of a zero and the payload of a NaN survive every move.
 * A matrix is a list of columns. Values are immutable and may share parts.
 */
export type Value = bigint | boolean | readonly Value[] | Repeated;

export interface TypedValue {
  readonly type: ValueType;
  readonly value: Value;
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function partTypeOf(type: ValueType, index: number): ValueType {
  return type.parts[type.shape === Shape.Struct ? index : 0];
}

/** Undefined unless the index is known to be in range. */
export function partOf(type: ValueType, value: Value, index: number): Value | undefined {
  if (typeof value !== 'object') return undefined;
  if (isList(value)) return value[index];
  return index < (type.count ?? Infinity) ? value.element : undefined;
}

/** The scalars of a scalar, vector or matrix, column by column. */
export function scalarsOf(value: Value): readonly Value[] {
  if (!isList(value)) return [value];
  return isList(value[0]) ? (value as readonly (readonly Value[])[]).flat() : value;
}

/** A scalar, vector or matrix with the same scalar everywhere. */
export function splat(type: ValueType, scalar: Value): Value {
  return type.shape === Shape.Scalar ? scalar : new Array<Value>(type.count ?? 0).fill(splat(type.parts[0], scalar));
}

const nulls = new WeakMap<ValueType, Value>();

/** Its size follows that of the type's declaration, however many elements the type has. */
export function nullOf(type: ValueType): Value {
  let value = nulls.get(type);
  if (value === undefined) nulls.set(type, (value = buildNull(type)));
  return value;
}

function buildNull(type: ValueType): Value {
  if (type.shape === Shape.Struct) return type.parts.map(nullOf);
  if (type.shape === Shape.Array) return { element: nullOf(type.parts[0]) };
  return splat(type, type.domain === Domain.Boolean ? false : 0n);
}

/** Whether two values of one type have the same bits. */
export function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (isList(a)) return a.every((part, i) => sameValue(part, isList(b) ? b[i] : b.element));
  return isList(b) ? sameValue(b, a) : sameValue(a.element, b.element);
}

export function allOnes(width: number): bigint {
  return BigInt.asUintN(width, -1n);
}
