import { accessesOf } from '../../analysis/variable-accesses';
import { uintConstant } from '../../ir/constants';
import { decorate, hasDecoration } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { bitWidthOf, elementCountOf, elementTypeOf, pointeeOf } from '../../ir/types';
import { isArrayType, withoutArrays } from '../../semantics/pointers';
import { Decoration, Op } from '../../spirv/generated/enums';
import { placeOf, type Index } from '../aggregates/places';
import type { Pass } from '../utils/pass';
import { retypeVariable } from '../utils/retype-variable';
import { isBoundResource } from './resource-types';

const FLATTEN: Rule = {
  name: 'flatten-resource-array',
  reason: 'Vulkan binds no arrays of arrays, so the {#1} dimensions of {0} become one, row by row.',
};
const OPEN_LENGTH: Rule = {
  name: 'length-not-fixed',
  reason: '{0} keeps its dimensions, because their lengths are not fixed, or too large.',
};
const ROW_NEEDED: Rule = {
  name: 'row-needed-whole',
  reason: '{0} keeps its dimensions, because {1} needs more than one element of it.',
};

export const legalizeMultidimArray: Pass = {
  name: 'legalize-multidim-array',
  description: 'Makes an array of arrays of resources one array, in the same binding.',
  changesBehaviour: true,
  run({ ir, editor }) {
    for (const inst of ir.section(Section.Globals)) {
      const dimensions = isBoundResource(ir, inst) ? dimensionsOf(ir, ir.id(inst)) : [];
      if (dimensions.length > 1) flatten(editor, ir.id(inst), dimensions);
    }
  },
};

/** The array types of a variable, from the outermost. */
export function dimensionsOf(ir: Module, variable: Id): Id[] {
  const dimensions: Id[] = [];
  for (let type = pointeeOf(ir, ir.typeOf(variable)); isArrayType(ir, type); type = elementTypeOf(ir, type, 0))
    dimensions.push(type);
  return dimensions;
}

function flatten(editor: Editor, variable: Id, dimensions: readonly Id[]): void {
  const { ir } = editor;
  const def = ir.def(variable);
  const isUnbounded = ir.opOf(dimensions[0]) === Op.TypeRuntimeArray;
  const lengths = dimensions.map((type, i) => (i === 0 && isUnbounded ? 1 : (elementCountOf(ir, type) ?? Infinity)));
  const total = lengths.reduce((product, length) => product * length);
  if (total >= 2 ** 31) return editor.remark(OPEN_LENGTH, def);
  const { chains } = accessesOf(ir, variable);
  const places = new Map(chains.map((chain) => [chain, placeOf(ir, ir.id(chain))]));
  const isRow = (chain: Inst): boolean => (places.get(chain)?.path.length ?? 0) < dimensions.length;
  const rows = chains.filter(isRow);
  const users = [def, ...rows].flatMap((pointer) => ir.users(ir.id(pointer)));
  const obstacle = users.find((user) => !places.has(user) && ir.op(user) !== Op.EntryPoint);
  if (obstacle) return editor.remark(ROW_NEEDED, def, obstacle);

  editor.step(FLATTEN, def, dimensions.length);
  const element = withoutArrays(ir, dimensions[0]);
  const flat = isUnbounded
    ? editor.declare(Op.TypeRuntimeArray, NO_ID, [element])
    : editor.declare(Op.TypeArray, NO_ID, [element, uintConstant(editor, total)]);
  retypeVariable(editor, variable, flat);
  for (const chain of users) {
    const place = places.get(chain);
    if (!place || isRow(chain)) continue;
    const indices = place.path.slice(0, dimensions.length);
    const index = flatIndex(editor, indices, lengths, chain);
    editor.rewrite(chain, ir.op(chain), [variable, index, ...place.path.slice(indices.length).map(({ id }) => id)]);
    if (place.isNonUniform || indices.some(({ id }) => hasDecoration(ir, id, Decoration.NonUniform)))
      for (const id of [index, ir.id(chain)])
        if (ir.functionOf(ir.def(id))) decorate(editor, id, Decoration.NonUniform);
  }
  for (const row of rows.toReversed()) editor.remove(row);
}

function flatIndex(editor: Editor, indices: readonly Index[], lengths: readonly number[], before: Inst): Id {
  const { ir } = editor;
  const uint = editor.declare(Op.TypeInt, NO_ID, [32, 0]);
  const emit = (op: Op, ...args: Id[]): Id => editor.emit(before, op, uint, args, before);
  const terms: Id[] = [];
  let fixed = 0;
  for (let i = indices.length - 1, stride = 1; i >= 0; stride *= lengths[i--]) {
    const { id, value } = indices[i];
    fixed += (value ?? 0) * stride;
    if (value !== undefined) continue;
    const index = bitWidthOf(ir, ir.typeOf(id)) === 32 ? id : emit(Op.UConvert, id);
    terms.push(stride === 1 ? index : emit(Op.IMul, index, uintConstant(editor, stride)));
  }
  if (fixed !== 0 || terms.length === 0) terms.push(uintConstant(editor, fixed >>> 0));
  return terms.reduce((sum, term) => emit(Op.IAdd, sum, term));
}
