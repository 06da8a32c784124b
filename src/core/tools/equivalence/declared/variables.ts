// The parts of the interface, by the places that the pipeline knows, each with what it declares.
import { memoized } from '../../../base/maps';
import type { Program } from '../../../exec/interpreter/state/program';
import { BLOCKS } from '../../../exec/interpreter/state/variables';
import { offsetOf, Packing, partLayoutOf, type Layout } from '../../../exec/shader/layout';
import { variableNameOf } from '../../../exec/shader/names';
import { DESCRIPTOR_STORAGE, isArrayed, resourcePlaceOf, UNPLACED } from '../../../exec/shader/places';
import type { DataType } from '../../../exec/shader/types';
import { decorationsOf, hasDecoration, memberDecorationsOf } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { perModule } from '../../../ir/module-cache';
import { Shape } from '../../../semantics/values/values';
import { Decoration, Kind, Op, StorageClass } from '../../../spirv/generated/enums';
import { enumerantName, opName } from '../../../spirv/grammar';
import { Rule, traitOf, traitStatedBy, type Trait } from './decorations';

/** Of one variable. A device has far fewer locations, and few blocks have as many members. */
const MAX_PARTS = 4096;

const RESOURCES = [...DESCRIPTOR_STORAGE, StorageClass.TileImageEXT, StorageClass.TileAttachmentQCOM];

export interface Part {
  readonly place: string;
  readonly variable: Inst;
  readonly name: string;
  readonly traits: readonly Trait[];
}

/** By struct, and then by member. */
const memberTraitsIn = perModule((ir) =>
  memoized((struct: Id) => {
    const traits: (Trait[] | undefined)[] = [];
    for (const { member, decoration, parameters } of memberDecorationsOf(ir, struct))
      (traits[member] ??= []).push(traitOf(Kind.Decoration, decoration, parameters));
    return traits;
  }),
);

/**
 * Visits what has no parts, with the traits of the members that lead there, and says whether it reached all. What
 * `isWhole` stands for its first element.
 */
function visitLeaves(
  ir: Module,
  root: Layout,
  isWhole: (layout: Layout) => boolean,
  visit: (offset: number, type: DataType, traits: readonly Trait[]) => void,
): boolean {
  let left = MAX_PARTS;
  const walk = (layout: Layout, offset: number, traits: readonly Trait[]): void => {
    const { type } = layout;
    if (--left > 0 && layout.parts.length === 0) visit(offset, type, traits);
    const count = layout.parts.length === 0 ? 0 : isWhole(layout) ? 1 : (type.count ?? 1);
    for (let i = 0; i < count && left > 0; i++) {
      const own = type.shape === Shape.Struct ? [...traits, ...(memberTraitsIn(ir)(type.id)[i] ?? [])] : traits;
      walk(partLayoutOf(layout, i), offset + offsetOf(layout, i), own);
    }
  };
  walk(root, 0, []);
  return left > 0;
}

function fixed(text: string, inst: Inst): Trait {
  return { text, name: 'type', rule: Rule.Interface, inst };
}

/** What a descriptor must be. Whether an image holds depth is ignored by the pipeline. */
function descriptorTypeOf({ ir, types }: Program, type: DataType, storage: StorageClass): string {
  let prefix = '';
  for (; type.shape === Shape.Array; [type] = type.parts) prefix += `array of ${type.count ?? 'any number of'} `;
  if (type.shape === Shape.Struct) {
    const isUniform = storage !== StorageClass.StorageBuffer && !hasDecoration(ir, type.id, Decoration.BufferBlock);
    return `${prefix}${isUniform ? 'uniform' : 'storage'} buffer`;
  }
  const isCombined = type.op === Op.TypeSampledImage;
  if (!isCombined && type.op !== Op.TypeImage) return prefix + (type.name ?? opName(type.op));
  const image = ir.def(isCombined ? ir.arg(ir.def(type.id), 0) : type.id);
  const [, dim, , arrayed, multisampled, sampled, format] = ir.args(image);
  const access = ir.args(image).at(7);
  const words = [
    isCombined ? 'combined' : ['', 'sampled', 'storage'].at(sampled),
    multisampled && 'multisampled',
    arrayed && 'arrayed',
    `${enumerantName(Kind.Dim, dim)} image of ${types.of(ir.arg(image, 0)).name ?? 'anything'}`,
    `with format ${enumerantName(Kind.ImageFormat, format)}`,
    access !== undefined && enumerantName(Kind.AccessQualifier, access),
  ];
  return prefix + words.filter(Boolean).join(' ');
}

/** `cutShort` gets the name of a variable that has too many parts to list. */
export function partsOf(program: Program, variable: Inst, cutShort: string[]): Part[] {
  const { ir, layouts, shader } = program;
  const [id, type] = [ir.id(variable), program.dataTypeOf(variable)];
  const storage: StorageClass = ir.literal(variable, 0);
  const [parts, name] = [[] as Part[], variableNameOf(ir, id)];
  const own = decorationsOf(ir, id).map((inst) => traitStatedBy(ir, inst));
  if (storage === StorageClass.Input || storage === StorageClass.Output) {
    const [layout, placeAt] = [layouts.of(type, Packing.Slots), program.stagePlacesOf(variable)];
    const hasVertices = isArrayed(ir, id, type, storage, shader.entry.model);
    const isWhole = (part: Layout): boolean => hasVertices && part === layout;
    const isComplete = visitLeaves(ir, layout, isWhole, (offset, scalar, ofMembers) => {
      const { at, builtIn } = placeAt(offset);
      const place = `the ${storage === StorageClass.Input ? 'input' : 'output'} ${at.replace('vertex 0 ', '')}`;
      const typed = builtIn === undefined ? [fixed(scalar.name ?? opName(scalar.op), variable)] : [];
      if (!at.startsWith(UNPLACED)) parts.push({ place, variable, name, traits: [...own, ...ofMembers, ...typed] });
    });
    if (!isComplete) cutShort.push(name);
    return parts;
  }
  if (!RESOURCES.includes(storage) && !BLOCKS.has(storage)) return parts;
  const place = BLOCKS.has(storage) ? enumerantName(Kind.StorageClass, storage) : resourcePlaceOf(ir, id);
  if (place.startsWith(`${UNPLACED}%`)) return parts;
  let block = type;
  while (block.shape === Shape.Array) [block] = block.parts;
  const isBlock = block.shape === Shape.Struct;
  const described = fixed(descriptorTypeOf(program, type, storage), variable);
  parts.push({ place, variable, name, traits: isBlock ? [described] : [described, ...own] });
  if (!isBlock) return parts;
  // A variable's decoration means what the same one on each member does, and dead members may go.
  const isWhole = (layout: Layout): boolean => layout.type.shape !== Shape.Struct;
  const isComplete = visitLeaves(ir, layouts.of(block, Packing.Bytes), isWhole, (offset, _, ofMembers) => {
    const traits = [...own, ...ofMembers.filter((trait) => trait.name !== 'Offset')];
    parts.push({ place: `${place} byte ${offset}`, variable, name, traits });
  });
  if (!isComplete) cutShort.push(name);
  return parts;
}
