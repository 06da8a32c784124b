import { decorationsOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import { Decoration, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import type { Context } from '../module/context';
import { SUBPASS_DIM, type Type } from '../module/types';

export type Decorations = ReadonlyMap<Decoration, readonly number[]>;

export interface Qualifiers {
  /** What goes into `layout(…)`. */
  readonly layout: string[];
  readonly words: string[];
}

const LAYOUTS = new Map([
  [Decoration.InputAttachmentIndex, 'input_attachment_index'],
  [Decoration.DescriptorSet, 'set'],
  [Decoration.Binding, 'binding'],
  [Decoration.Location, 'location'],
  [Decoration.Component, 'component'],
  [Decoration.Index, 'index'],
  [Decoration.XfbBuffer, 'xfb_buffer'],
  [Decoration.XfbStride, 'xfb_stride'],
  [Decoration.Stream, 'stream'],
]);

const MEMORY_WORDS = new Map([
  [Decoration.Coherent, 'coherent'],
  [Decoration.Volatile, 'volatile'],
  [Decoration.Restrict, 'restrict'],
  [Decoration.NonWritable, 'readonly'],
  [Decoration.NonReadable, 'writeonly'],
]);

const WORDS = new Map([
  [Decoration.Invariant, 'invariant'],
  [Decoration.Flat, 'flat'],
  [Decoration.NoPerspective, 'noperspective'],
  [Decoration.Centroid, 'centroid'],
  [Decoration.Sample, 'sample'],
  [Decoration.Patch, 'patch'],
  [Decoration.PerPrimitiveEXT, 'perprimitiveEXT'],
  [Decoration.PerVertexKHR, 'pervertexEXT'],
]);

/** These are written by other means, or tell the compiler nothing that it needs. */
const UNWRITTEN = new Set([
  Decoration.RelaxedPrecision,
  Decoration.BuiltIn,
  Decoration.Offset,
  Decoration.RowMajor,
  Decoration.ColMajor,
  Decoration.MatrixStride,
  Decoration.Aliased,
  Decoration.AliasedPointer,
  Decoration.RestrictPointer,
  Decoration.NonUniform,
  Decoration.Uniform,
  Decoration.UserSemantic,
  Decoration.UserTypeGOOGLE,
  Decoration.CounterBuffer,
  Decoration.Alignment,
  Decoration.Constant,
]);

export function decorationsOn({ ir }: Context, id: Id): Decorations {
  return new Map(decorationsOf(ir, id).map((inst) => [ir.literal(inst, 1), ir.args(inst, 2)]));
}

export function memoryWords(decorations: Decorations): string[] {
  return [...MEMORY_WORDS].flatMap(([decoration, word]) => (decorations.has(decoration) ? word : []));
}

/** All but the memory qualifiers and the precision. One that GLSL lacks is marked, and does not compile. */
export function qualifiersOf(cx: Context, decorations: Decorations): Qualifiers {
  const qualifiers: Qualifiers = { layout: [], words: [] };
  for (const [decoration, name] of LAYOUTS) {
    const value = decorations.get(decoration)?.[0];
    if (value !== undefined && !(decoration === Decoration.DescriptorSet && value === 0))
      qualifiers.layout.push(`${name} = ${value}`);
  }
  for (const [decoration, word] of WORDS) if (decorations.has(decoration)) qualifiers.words.push(word);
  if (decorations.has(Decoration.PerVertexKHR)) cx.require('EXT_fragment_shader_barycentric');
  if (decorations.has(Decoration.PerPrimitiveEXT)) cx.require('EXT_mesh_shader');
  for (const [decoration, parameters] of decorations) {
    if (LAYOUTS.has(decoration) || WORDS.has(decoration) || MEMORY_WORDS.has(decoration) || UNWRITTEN.has(decoration))
      continue;
    const name = `__${enumerantName(Kind.Decoration, decoration)}`;
    qualifiers.layout.push(parameters.length === 1 ? `${name} = ${parameters[0]}` : name);
  }
  return qualifiers;
}

/** It ends in a space, unless it is empty. */
export function qualifierText({ layout, words }: Qualifiers): string {
  return [...(layout.length > 0 ? [`layout(${layout.join(', ')})`] : []), ...words].map((each) => `${each} `).join('');
}

export function isStorageImage({ ir }: Context, type: Type): boolean {
  const def = ir.def(type.withoutArrays.id);
  return ir.op(def) === Op.TypeImage && ir.literal(def, 5) === 2 && ir.literal(def, 1) !== SUBPASS_DIM;
}

export function imageFormatOf(cx: Context, type: Type): string[] {
  const format = isStorageImage(cx, type) ? cx.ir.literal(cx.ir.def(type.withoutArrays.id), 6) : 0;
  const name = enumerantName(Kind.ImageFormat, format)
    .replace('Snorm', '_snorm')
    .replace(/(?<=.)([GBA]\d)/g, '_$1');
  return format ? [name.toLowerCase()] : [];
}

/** For a parameter. */
export function imageQualifiers(cx: Context, id: Id, type: Type): string {
  return isStorageImage(cx, type) ? qualifierText({ layout: [], words: memoryWords(decorationsOn(cx, id)) }) : '';
}
