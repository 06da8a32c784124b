import { defaultLengthOf } from '../../../analysis/flow/shapes';
import { givenMemberNamesOf } from '../../../exec/shader/names';
import { nameOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import { imageTypeOf, isStorageImage, type ImageType } from '../../../ir/image-types';
import type { Module } from '../../../ir/module';
import { elementTypeOf, pointeeOf } from '../../../ir/types';
import { isArrayType } from '../../../semantics/pointers';
import { Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';

/** The element of an array of any depth, and its lengths from the outside in; 0 for a runtime array. */
export function unwrapArrays(ir: Module, type: Id): { element: Id; lengths: number[] } {
  const lengths: number[] = [];
  let element = type;
  for (; isArrayType(ir, element); element = elementTypeOf(ir, element, 0))
    lengths.push(defaultLengthOf(ir, element) ?? 0);
  return { element, lengths };
}

/** As GLSL writes it. */
export function typeName(ir: Module, type: Id): string {
  const { element, lengths } = unwrapArrays(ir, type);
  return elementName(ir, element) + lengths.map((length) => `[${length || ''}]`).join('');
}

function elementName(ir: Module, type: Id): string {
  const def = ir.def(type);
  switch (ir.op(def)) {
    case Op.TypeBool:
    case Op.TypeInt:
    case Op.TypeFloat:
      return scalarNames(ir, type).name;
    case Op.TypeVector:
      return `${scalarNames(ir, ir.arg(def, 0)).prefix}vec${ir.literal(def, 1)}`;
    case Op.TypeMatrix: {
      const column = ir.def(ir.arg(def, 0));
      const [columns, rows] = [ir.literal(def, 1), ir.literal(column, 1)];
      return `${scalarNames(ir, ir.arg(column, 0)).prefix}mat${columns}${rows === columns ? '' : `x${rows}`}`;
    }
    case Op.TypeImage:
    case Op.TypeSampledImage:
      return imageName(ir, imageTypeOf(ir, type)!, ir.op(def) === Op.TypeSampledImage);
    case Op.TypeStruct:
      return nameOf(ir, type) || `struct %${type}`;
    case Op.TypePointer:
      return `${nameOf(ir, pointeeOf(ir, type)) || `%${pointeeOf(ir, type)}`}*`;
    default:
      return type ? opName(ir.op(def)).replace(/^OpType(.)/, (_, first: string) => first.toLowerCase()) : 'untyped';
  }
}

function scalarNames(ir: Module, type: Id): { name: string; prefix: string } {
  const def = ir.def(type);
  if (ir.op(def) === Op.TypeBool) return { name: 'bool', prefix: 'b' };
  const width = ir.literal(def, 0);
  const name = ir.op(def) !== Op.TypeInt ? 'float' : ir.literal(def, 1) ? 'int' : 'uint';
  if (width === 32 || ir.op(def) === Op.TypeVoid) return { name, prefix: name === 'float' ? '' : name[0] };
  return name === 'float' && width === 64
    ? { name: 'double', prefix: 'd' }
    : { name: `${name}${width}_t`, prefix: `${name[0]}${width}` };
}

function imageName(ir: Module, image: ImageType, hasSampler: boolean): string {
  const { prefix } = scalarNames(ir, image.component);
  const samples = image.isMultisampled ? 'MS' : '';
  if (image.dim === 'SubpassData') return `${prefix}subpassInput${samples}`;
  const stem = hasSampler ? 'sampler' : isStorageImage(image) ? 'image' : 'texture';
  const shadow = hasSampler && image.isDepth ? 'Shadow' : '';
  return `${prefix}${stem}${image.dim.replace('Rect', '2DRect')}${samples}${image.isArrayed ? 'Array' : ''}${shadow}`;
}

/** By member; those without a name have their number. */
export function memberNamesOf(ir: Module, struct: Id): string[] {
  const given = givenMemberNamesOf(ir, struct);
  return ir.args(ir.def(struct)).map((_, index) => given[index] || `_m${index}`);
}
