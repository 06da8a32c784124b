// What a module offers a scene, under the names by which a person would ask for it.
import { decorationValue, isBlock, nameOf } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { dataTypeOf, withoutArrays } from '../../semantics/pointers';
import { Shape } from '../../semantics/values/values';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { programOf } from '../interpreter/specialize';
import { BLOCKS } from '../interpreter/state/variables';
import type { InputValue } from '../resources/input';
import { InputSource } from '../resources/source';
import { Layouts, Packing, type Layout } from '../shader/layout';
import { DESCRIPTOR_STORAGE, resourcePlaceOf, slotPlace, stagePlaces } from '../shader/places';
import { declaredBitsOf, type Shader } from '../shader/shader';
import { DataTypes } from '../shader/types';

export interface Declaration {
  /** An image or a sampler is a `handle`, and one of OpenGL's plain uniforms a `uniform`. */
  readonly kind: 'buffer' | 'handle' | 'uniform' | 'input' | 'constant';
  readonly ir: Module;
  readonly id: Id;
  /** Empty where the module has none. */
  readonly name: string;
  /** The name of its block's type, or empty. */
  readonly blockName: string;
  /** Such as `0.2`, a constant's id, or `location 1`. Every module that has the declaration agrees on it. */
  readonly address: string;
  /** As an input file has it. */
  readonly place: string;
  /** For an array of buffers it counts descriptors, and `block` lays out each. */
  readonly layout: Layout;
  readonly block?: Layout;
  /** Of the scalar, handle or descriptor at an offset of `layout`. */
  readonly placeAt: (offset: number) => string;
  /** Whether only another entry point uses it. */
  readonly isForeign: boolean;
}

export function constantsOf(ir: Module): Declaration[] {
  const types = new DataTypes(ir, () => undefined);
  const layouts = new Layouts(ir, types);
  return ir.section(Section.Globals).flatMap((inst): Declaration[] => {
    const id = ir.id(inst);
    const number = id ? decorationValue(ir, id, Decoration.SpecId) : undefined;
    if (number === undefined) return [];
    const [place, layout] = [`spec id ${number}`, layouts.of(types.of(ir.type(inst)), Packing.Slots)];
    const names = { name: nameOf(ir, id) ?? '', blockName: '', address: String(number) };
    return [{ kind: 'constant', ir, id, ...names, place, layout, placeAt: () => place, isForeign: false }];
  });
}

/** `specialization` decides the lengths of arrays. */
export function variablesOf(shader: Shader, specialization: readonly InputValue[]): Declaration[] {
  const { ir } = shader;
  const program = programOf(shader, new InputSource({ values: specialization }));
  const own = new Set(shader.globals);
  const types = new DataTypes(ir, (id) => {
    if (own.has(ir.def(id))) return program.types.numberOf(id);
    return [Op.Constant, Op.SpecConstant].includes(ir.opOf(id)) ? Number(declaredBitsOf(ir, ir.def(id))) : undefined;
  });
  const layouts = new Layouts(ir, types);

  const declare = (inst: Inst): Declaration | undefined => {
    const [id, storage]: [Id, StorageClass] = [ir.id(inst), ir.literal(inst, 0)];
    const isInput = storage === StorageClass.Input && shader.entry.interface.includes(id);
    if (!isInput && !BLOCKS.has(storage) && !DESCRIPTOR_STORAGE.includes(storage)) return undefined;
    const type = types.of(dataTypeOf(ir, id));
    const element = types.of(type.id && withoutArrays(ir, type.id));
    const blockName = (element.id && isBlock(ir, element.id) && nameOf(ir, element.id)) || '';
    const common = { ir, id, name: nameOf(ir, id) ?? '', blockName, isForeign: !own.has(inst) };
    const slots = layouts.of(type, Packing.Slots);
    if (isInput) {
      const placeOf = stagePlaces(ir, id, slots, storage, shader.entry.model);
      const placeAt = (offset: number): string => placeOf(offset).at;
      const place = placeAt(0).replace(/ component 0$|\[0\]$/, '');
      return { ...common, kind: 'input', address: place, place, layout: slots, placeAt };
    }
    const place = BLOCKS.get(storage) ?? resourcePlaceOf(ir, id);
    const placed = { ...common, place, address: place.replace(/^set (\d+) binding /, '$1.') };
    if (storage === StorageClass.UniformConstant && ir.op(inst) === Op.Variable) {
      const kind = element.shape === Shape.Scalar && !element.name ? 'handle' : 'uniform';
      return { ...placed, kind, layout: slots, placeAt: (offset) => slotPlace(place, slots, offset) };
    }
    if (type.shape !== Shape.Array || (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer))
      return { ...placed, kind: 'buffer', layout: layouts.of(type, Packing.Bytes), placeAt: () => place };
    const [layout, block] = [layouts.of(type, Packing.Descriptors), layouts.of(element, Packing.Bytes)];
    return { ...placed, kind: 'buffer', layout, block, placeAt: (index) => `${place}[${index}]` };
  };
  return ir.section(Section.Globals).flatMap((inst) => (isVariable(ir.op(inst)) && declare(inst)) || []);
}
