import { getOrAdd } from '../../../../src/core/base/maps';

export type Domain = 'bool' | 'int' | 'float';

/** Equal types are one object. */
export interface Type {
  readonly name: string;
  readonly kind: Domain | 'vector' | 'matrix' | 'array' | 'struct';
  /** Of a scalar, or of the components of a vector or a matrix. */
  readonly width: number;
  readonly isSigned: boolean;
  readonly parts: readonly Type[];
  /** An array or a struct with offsets, which only a buffer may hold. */
  readonly isLaidOut: boolean;
}

export const WIDTHS = { bool: [1], int: [8, 16, 32, 64], float: [16, 32, 64] };

const known = new Map<string, Type>();

export function scalar(kind: Domain, width = 32, isSigned = false): Type {
  const name = kind === 'bool' ? kind : `${kind === 'float' ? 'f' : isSigned ? 'i' : 'u'}${width}`;
  return getOrAdd(known, name, () => ({ name, kind, width, isSigned: name[0] === 'i', parts: [], isLaidOut: false }));
}

export function composite(kind: Exclude<Type['kind'], Domain>, parts: readonly Type[], isLaidOut = false): Type {
  const listed = kind === 'struct' ? parts.map(({ name }) => name).join('_') : parts[0].name;
  const name = `${isLaidOut ? 'laid_' : ''}${kind[0]}${parts.length}${listed}`;
  const { width, isSigned } = parts[0];
  return getOrAdd(known, name, () => ({ name, kind, width, isSigned, parts, isLaidOut }));
}

export const BOOL = scalar('bool');
export const UINT = scalar('int');
export const INT = scalar('int', 32, true);
export const FLOAT = scalar('float');

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
export const repeated = (type: Type, count: number) => times(count, () => type);
/** A scalar for one lane. */
export const vector = (type: Type, lanes: number) => (lanes > 1 ? composite('vector', repeated(type, lanes)) : type);
export const matrix = (column: Type, count: number) => composite('matrix', repeated(column, count));
export const array = (type: Type, length: number) => composite('array', repeated(type, length));

export const isAggregate = ({ kind }: Type) => kind === 'array' || kind === 'struct';
/** A scalar or a vector. */
export const isPlain = (type: Type) => !isAggregate(type) && type.kind !== 'matrix';
export const lanesOf = (type: Type) => type.parts.length || 1;
export const scalarOf = (type: Type): Type => (type.parts.length > 0 ? scalarOf(type.parts[0]) : type);
export const domainOf = (type: Type) => scalarOf(type).kind as Domain;
export const shapedLike = (type: Type, component: Type) => vector(component, lanesOf(type));
export const withSign = (type: Type, isSigned: boolean) => shapedLike(type, scalar('int', type.width, isSigned));
export const typesIn = (type: Type): Type[] => [type, ...new Set(type.parts.flatMap(typesIn))];

export function laidOut(type: Type): Type {
  return isAggregate(type) ? composite(type.kind as 'array' | 'struct', type.parts.map(laidOut), true) : type;
}

/** In bytes, by the rules for a storage buffer. */
export function layoutOf(type: Pick<Type, 'kind' | 'parts' | 'width'>) {
  const offsets: number[] = [];
  if (type.kind !== 'array' && type.kind !== 'struct') {
    const lanes = type.parts.length || 1;
    return { offsets, size: (type.width / 8) * lanes, alignment: (type.width / 8) * (lanes === 3 ? 4 : lanes) };
  }
  let [size, alignment] = [0, 1];
  for (const part of type.parts) {
    const layout: { size: number; alignment: number } = layoutOf(part);
    offsets.push(roundUp(size, layout.alignment));
    size = offsets.at(-1)! + layout.size;
    alignment = Math.max(alignment, layout.alignment);
  }
  return { offsets, size: roundUp(size, alignment), alignment };
}

function roundUp(value: number, step: number) {
  return Math.ceil(value / step) * step;
}
