import { decodeFloat } from '../../../../../src/core/semantics/values/floats';
import { Domain, partOf, Shape, type Value, type ValueType } from '../../../../../src/core/semantics/values/values';

/** A type as both the evaluator and a module see it. */
export interface Type extends ValueType {
  readonly name: string;
  readonly declaration: string;
  readonly parts: readonly Type[];
  /** What an operand takes in place of the edge values of its type. */
  readonly values?: readonly number[];
}

function scalar(name: string, domain: Domain, width: number, declaration: string): Type {
  return { name, declaration, shape: Shape.Scalar, domain, width, count: undefined, parts: [] };
}

export const BOOL = scalar('bool', Domain.Boolean, 1, 'OpTypeBool');
export const int = (width: number) => scalar(`i${width}`, Domain.Integer, width, `OpTypeInt ${width} 0`);
export const float = (width: number) => scalar(`f${width}`, Domain.Float, width, `OpTypeFloat ${width}`);
export const INTEGERS = [8, 16, 32, 64].map(int);
export const FLOATS = [16, 32, 64].map(float);

export function vector(part: Type, count: number): Type {
  const declaration = `OpTypeVector %${part.name} ${count}`;
  return { ...part, name: `${part.name}x${count}`, declaration, shape: Shape.Vector, count, parts: [part] };
}

export function matrix(part: Type, rows: number, columns: number): Type {
  const type = vector(vector(part, rows), columns);
  return { ...type, shape: Shape.Matrix, declaration: type.declaration.replace('Vector', 'Matrix') };
}

/** Structs with different tags are different types. */
export function struct(parts: Type[], tag = 'struct'): Type {
  const names = parts.map(({ name }) => name);
  const declaration = `OpTypeStruct %${names.join(' %')}`;
  return {
    ...scalar([tag, ...names].join('_'), Domain.None, 0, declaration),
    shape: Shape.Struct,
    count: parts.length,
    parts,
  };
}

export const partsOf = ({ count = 0, parts }: Type) => Array.from({ length: count }, (_, i) => parts.at(i) ?? parts[0]);

export const leavesOf = (type: Type): Type[] =>
  type.shape === Shape.Scalar ? [type] : partsOf(type).flatMap(leavesOf);

/** Takes the bits of its scalars from the front of a list. */
export function valueFrom(type: Type, bits: bigint[]): Value {
  if (type.shape !== Shape.Scalar) return partsOf(type).map((part) => valueFrom(part, bits));
  const first = bits.shift()!;
  return type.domain === Domain.Boolean ? first !== 0n : first;
}

export function bitsOf(type: Type, value: Value): bigint[] {
  if (typeof value !== 'object') return [BigInt(value)];
  return partsOf(type).flatMap((part, i) => bitsOf(part, partOf(type, value, i)!));
}

/** An integer is read as unsigned. */
export const numberOf = ({ domain, width }: Type, bits: bigint) =>
  domain === Domain.Float ? decodeFloat(bits, width) : Number(bits);
