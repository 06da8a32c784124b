// Names each scalar of the interface by what the pipeline knows of it, never by an id or a type.
import { memoized } from '../../base/maps';
import { decorationsByMember, decorationValue, hasDecoration, memberDecorationsOf, nameOf } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Shape } from '../../semantics/values/values';
import { BuiltIn, Decoration, ExecutionModel, Kind, StorageClass } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { pathTo, type Layout, type PathStep } from './layout';
import { partOf, type DataType } from './types';

export interface Place {
  readonly at: string;
  readonly builtIn?: BuiltIn;
  /** Absent for the second source of a blend. */
  readonly location?: number;
  /** Which scalar of the built-in or the location it is. */
  readonly index: number;
  readonly isFlat: boolean;
  readonly isNoPerspective?: boolean;
}

export const DESCRIPTOR_STORAGE: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.AtomicCounter,
];

/** Starts the place of a variable that only its name or id identifies. */
export const UNPLACED = 'variable ';

export function unplaced(ir: Module, variable: Id): string {
  return UNPLACED + (nameOf(ir, variable) || `%${variable}`);
}

/** Of a descriptor, or of one of OpenGL's plain uniforms. */
export function resourcePlaceOf(ir: Module, variable: Id): string {
  const [set = 0, binding, location, builtIn] = [
    Decoration.DescriptorSet,
    Decoration.Binding,
    Decoration.Location,
    Decoration.BuiltIn,
  ].map((decoration) => decorationValue(ir, variable, decoration));
  if (binding !== undefined) return `set ${set} binding ${binding}`;
  if (builtIn !== undefined) return enumerantName(Kind.BuiltIn, builtIn);
  return location === undefined ? unplaced(ir, variable) : `uniform location ${location}`;
}

const locationCounts = new WeakMap<DataType, number>();

function locationsOf(type: DataType): number {
  if (type.shape === Shape.Scalar || type.shape === Shape.Vector)
    return Math.ceil((type.scalars * type.width) / 128) || 1;
  let count = locationCounts.get(type);
  if (count !== undefined) return count;
  count = type.parts.reduce((sum, part) => sum + locationsOf(part), 0);
  locationCounts.set(type, (count *= type.shape === Shape.Struct ? 1 : (type.count ?? 1)));
  return count;
}

/** Whether a variable has a decoration, or the members of its block do. */
function isQualified(ir: Module, variable: Id, { parts }: DataType, wanted: Decoration): boolean {
  let [block] = parts;
  while (block.shape === Shape.Array) [block] = block.parts;
  return (
    hasDecoration(ir, variable, wanted) ||
    memberDecorationsOf(ir, block.id).some(({ decoration }) => decoration === wanted)
  );
}

/** Whether the outermost array of a stage's input or output counts vertices or primitives, and takes no locations. */
export function isArrayed(
  ir: Module,
  variable: Id,
  type: DataType,
  storage: StorageClass,
  model: ExecutionModel,
): boolean {
  if (type.shape !== Shape.Array || isQualified(ir, variable, type, Decoration.Patch)) return false;
  if (model === ExecutionModel.Fragment) return isQualified(ir, variable, type, Decoration.PerVertexKHR);
  return hasVertexArrays(model, storage);
}

/** Whether a stage takes its inputs, or gives its outputs, for several vertices at once. */
export function hasVertexArrays(model: ExecutionModel | undefined, storage: StorageClass): boolean {
  if (model === ExecutionModel.TessellationControl) return true;
  if (storage === StorageClass.Output) return model === ExecutionModel.MeshEXT || model === ExecutionModel.MeshNV;
  return model === ExecutionModel.TessellationEvaluation || model === ExecutionModel.Geometry;
}

/** An array of one of these is the same to the pipeline as that member in an array of blocks. */
const BLOCK_BUILT_INS: readonly BuiltIn[] = [
  ...[BuiltIn.Position, BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance, BuiltIn.PrimitiveId],
  ...[BuiltIn.Layer, BuiltIn.ViewportIndex, BuiltIn.CullPrimitiveEXT, BuiltIn.PrimitiveShadingRateKHR],
];

function builtInPlace(prefix: string, builtIn: BuiltIn, path: readonly PathStep[]): Place {
  const index = path.reduce((sum, step) => sum + step.index * partOf(step.type, 0).scalars, 0);
  const at = `${prefix}${enumerantName(Kind.BuiltIn, builtIn)}${path.length > 0 ? `[${index}]` : ''}`;
  return { at, builtIn, index, isFlat: false };
}

/** The place of each scalar of an Input or Output variable. */
export function stagePlaces(
  ir: Module,
  variable: Id,
  layout: Layout,
  storage: StorageClass,
  model: ExecutionModel,
): (offset: number) => Place {
  const own = (decoration: Decoration): number | undefined => decorationValue(ir, variable, decoration);
  const hasVertices = isArrayed(ir, variable, layout.type, storage, model);
  const suffix = own(Decoration.Index) ? ` index ${own(Decoration.Index)}` : '';

  return memoized((offset: number): Place => {
    let path = pathTo(layout, offset);
    const builtIn = own(Decoration.BuiltIn);
    if (builtIn !== undefined && !BLOCK_BUILT_INS.includes(builtIn)) return builtInPlace('', builtIn, path);
    let prefix = hasVertices ? `vertex ${path[0].index} ` : '';
    if (hasVertices) path = path.slice(1);
    if (builtIn !== undefined) return builtInPlace(prefix, builtIn, path);
    let [location, component = 0] = [own(Decoration.Location), own(Decoration.Component)];
    let isFlat = hasDecoration(ir, variable, Decoration.Flat) || hasVertices;
    let isNoPerspective = hasDecoration(ir, variable, Decoration.NoPerspective);
    // The array of views takes no locations either.
    let hasViews = hasDecoration(ir, variable, Decoration.PerViewNV);
    for (const [depth, { type, index }] of path.entries()) {
      if (hasViews && type.shape === Shape.Array) [prefix, hasViews] = [`${prefix}view ${index} `, false];
      else if (type.shape === Shape.Vector) component += index * (type.width === 64 ? 2 : 1);
      else if (type.shape !== Shape.Struct)
        location = location === undefined ? undefined : location + index * locationsOf(type.parts[0]);
      if (type.shape !== Shape.Struct) continue;
      const members = decorationsByMember(ir, type.id);
      const ofMember = members[index].get(Decoration.BuiltIn);
      if (ofMember !== undefined) return builtInPlace(prefix, ofMember, path.slice(depth + 1));
      for (const [i, part] of type.parts.slice(0, index + 1).entries()) {
        location = members[i].get(Decoration.Location) ?? location;
        hasViews = part.shape === Shape.Array && members[i].has(Decoration.PerViewNV);
        if (i < index && location !== undefined) location += locationsOf(hasViews ? part.parts[0] : part);
      }
      component = members[index].get(Decoration.Component) ?? 0;
      isFlat ||= members[index].has(Decoration.Flat);
      isNoPerspective ||= members[index].has(Decoration.NoPerspective);
    }
    if (location === undefined) return { at: slotPlace(unplaced(ir, variable), layout, offset), index: 0, isFlat };
    location += component >> 2;
    const at = `${prefix}location ${location} component ${component & 3}${suffix}`;
    return { at, location: suffix ? undefined : location, index: component & 3, isFlat, isNoPerspective };
  });
}

/** The place of a scalar within something that has a place as a whole. */
export function slotPlace(whole: string, layout: Layout, offset: number): string {
  return layout.parts.length > 0 ? `${whole}[${offset}]` : whole;
}
