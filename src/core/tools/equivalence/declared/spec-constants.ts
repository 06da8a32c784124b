import { numberBits } from '../../../exec/resources/generate';
import type { InputValue } from '../../../exec/resources/input';
import { toLiteral } from '../../../exec/resources/literals';
import type { Shader, SpecConstant } from '../../../exec/shader/shader';
import { widthOf } from '../../../exec/shader/types';

/** By place. */
export function specConstantsOf({ specConstants }: Shader): Map<string, SpecConstant> {
  return new Map(specConstants.map((constant) => [constant.at, constant]));
}

/** A value that is not the default, and is near enough to size an array. */
export function otherValueOf(at: string, { type, bits }: SpecConstant, step: number): InputValue {
  const other = type.startsWith('f') ? numberBits(step + 0.375, type) : bits + BigInt(type === 'bool' ? 1 : step);
  return { at, type, value: toLiteral(BigInt.asUintN(widthOf(type), other), type) };
}

/** The specialization constants that the first uses, and the second does not have. */
export function specConstantsOnlyIn(own: Shader, other: Shader): [string, SpecConstant][] {
  const others = specConstantsOf(other);
  return [...specConstantsOf(own)].filter(([at, { inst }]) => !others.has(at) && own.ir.isUsed(own.ir.id(inst)));
}
