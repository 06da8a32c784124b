import { anyValue, Dice, hashText, styleOf } from '../../exec/resources/generate';
import type { InputValue, ScalarType, Shader } from '../../exec';
import { toLiteral } from '../../exec/resources/literals';
import { decorationValue } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { BuiltIn, Decoration, Op } from '../../spirv/generated/enums';
import { isSpecConstant } from '../../spirv/opcodes';

/** Whether a constant sizes an array or the workgroup, which another value could make invalid. */
function setsSize(ir: Module, constant: Inst): boolean {
  const dependents = new Set<Id>([ir.id(constant)]);
  for (const id of dependents) {
    if (decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize) return true;
    for (const user of ir.users(id)) {
      if (isSpecConstant(ir.op(user))) dependents.add(ir.id(user));
      else if (!ir.functionOf(user) && ir.op(user) !== Op.Variable) return true;
    }
  }
  return false;
}

/** By place, the specialization constants that may be given other values: both modules have them, and they size nothing. */
export function freeSpecializationsOf(a: Shader, b: Shader): Map<string, ScalarType> {
  const freeIn = ({ ir, specConstants }: Shader): Map<string, ScalarType> => {
    const fixed = new Set(specConstants.filter(({ inst }) => setsSize(ir, inst)).map(({ at }) => at));
    return new Map(specConstants.filter(({ at }) => !fixed.has(at)).map(({ at, type }) => [at, type]));
  };
  const [ofA, ofB] = [freeIn(a), freeIn(b)];
  return new Map([...ofA].filter(([at, type]) => ofB.get(at) === type));
}

export function specialized(free: ReadonlyMap<string, ScalarType>, seed: number): InputValue[] {
  return [...free].map(([at, type]) => {
    const dice = new Dice(hashText(seed, at));
    return { at, type, value: toLiteral(anyValue(dice, type, styleOf(dice.pick([1, 2, 6]))), type) };
  });
}
