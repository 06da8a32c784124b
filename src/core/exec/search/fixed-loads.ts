import { hasDecoration } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import { Shape } from '../../semantics/values/values';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import type { Program } from '../interpreter/state/program';
import type { Datum } from '../interpreter/state/values';
import { BLOCKS } from '../interpreter/state/variables';
import type { InputSource } from '../resources/source';
import { offsetOf, Packing, partLayoutOf, type Layout } from '../shader/layout';
import { resourcePlaceOf } from '../shader/places';
import { bytesOf } from '../shader/types';

const MAX_SCALARS = 256;

/** What a load gives on every input, if it reads a uniform that a scene fixes. `valueOf` knows the indices that never change. */
export function fixedLoadOf(
  program: Program,
  inputs: InputSource,
  pointer: Id,
  valueOf: (id: Id) => Datum | undefined,
): Datum | undefined {
  const { ir } = program;
  const indices: Id[] = [];
  let def = ir.def(pointer);
  for (; ir.op(def) === Op.AccessChain || ir.op(def) === Op.InBoundsAccessChain; def = ir.def(ir.arg(def, 0)))
    indices.unshift(...ir.args(def, 1));
  if (ir.op(def) !== Op.Variable) return undefined;
  const [type, storage] = [program.dataTypeOf(def), ir.literal(def, 0) as StorageClass];
  const isUniform = storage === StorageClass.Uniform && hasDecoration(ir, type.id, Decoration.Block);
  const at = BLOCKS.get(storage) ?? (isUniform ? resourcePlaceOf(ir, ir.id(def)) : undefined);
  if (at === undefined) return undefined;

  let [layout, offset] = [program.layouts.of(type, Packing.Bytes), 0];
  for (const index of indices.map(valueOf)) {
    if (typeof index !== 'bigint' || index >= (layout.type.count ?? 0)) return undefined;
    [layout, offset] = [partLayoutOf(layout, Number(index)), offset + offsetOf(layout, Number(index))];
  }
  const read = (part: Layout, start: number): Datum | undefined => {
    const { shape, name, count = 0 } = part.type;
    if (shape !== Shape.Scalar) {
      const parts = Array.from({ length: count }, (_, i) => read(partLayoutOf(part, i), start + offsetOf(part, i)));
      return parts.includes(undefined) ? undefined : (parts as Datum[]);
    }
    const isKnown = name && name !== 'bool' && name !== 'address' && inputs.fixesBytes(at, start, bytesOf(name));
    return isKnown ? inputs.bytes(at, start, name, () => '') : undefined;
  };
  return layout.type.scalars > MAX_SCALARS ? undefined : read(layout, offset);
}
