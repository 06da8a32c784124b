import { Domain, Shape } from '../../semantics/values/values';
import { offsetOf, partLayoutOf, type Layout } from '../shader/layout';
import { givenMemberNamesOf } from '../shader/names';
import type { DataType } from '../shader/types';
import type { Declaration } from './declarations';

/** A declaration, or a part of one. */
export interface Target {
  readonly declaration: Declaration;
  /** As source would write it. Empty for a block whose members stand alone. */
  readonly path: string;
  /** From the declaration to the part, such as `[2].colour`. */
  readonly selectors: string;
  readonly layout: Layout;
  readonly offset: number;
  /** The place of the buffer in which `offset` counts bytes. */
  readonly buffer?: string;
}

export function wholeOf(declaration: Declaration): Target {
  const { kind, name, blockName, address, layout, block, place } = declaration;
  const path = name || (blockName && layout.type.shape === Shape.Struct ? '' : address);
  const buffer = kind === 'buffer' && !block ? place : undefined;
  return { declaration, path, selectors: '', layout, offset: 0, buffer };
}

export function labelOf({ path, declaration }: Target): string {
  return path || declaration.blockName;
}

/** What selects each member of a struct or a short vector. Other types have none. */
export function memberNamesOf({ declaration, layout: { type } }: Target): string[] {
  if (type.shape === Shape.Vector && type.count! <= 4) return ['x', 'y', 'z', 'w'].slice(0, type.count);
  if (type.shape !== Shape.Struct) return [];
  const given = givenMemberNamesOf(declaration.ir, type.id);
  return type.parts.map((_, index) => given[index] || `_${index}`);
}

/** `member` is its name, if it has one. */
export function partAt(whole: Target, index: number, member?: string): Target {
  const { declaration, buffer } = whole;
  const selector = member === undefined ? `[${index}]` : `.${member}`;
  const [path, selectors] = [(whole.path + selector).replace(/^\./, ''), whole.selectors + selector];
  const [layout, offset] = [partLayoutOf(whole.layout, index), whole.offset + offsetOf(whole.layout, index)];
  if (declaration.block && buffer === undefined && layout.type.shape !== Shape.Array)
    return { declaration, path, selectors, layout: declaration.block, offset: 0, buffer: declaration.placeAt(offset) };
  return { declaration, path, selectors, layout, offset, buffer };
}

/** Of a scalar, a handle or a whole buffer. */
export function placeOf({ declaration, buffer, offset }: Target): string {
  return buffer ?? declaration.placeAt(offset);
}

/** Such as `f32`, `f32x3`, `f32x3x4` for four columns of three, or `struct[8]`. */
export function typeNameOf(type: DataType): string {
  if (type.shape === Shape.Scalar) return type.name ?? 'handle';
  if (type.shape === Shape.Struct) return 'struct';
  const part = typeNameOf(type.parts[0]);
  return type.domain === Domain.None ? part.replace(/(?=\[)|$/, `[${type.count ?? ''}]`) : `${part}x${type.count}`;
}
