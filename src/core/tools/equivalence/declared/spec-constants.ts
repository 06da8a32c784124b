import { declaredBitsOf, specPlaceOf } from '../../../exec/interpreter/state/program';
import { numberBits } from '../../../exec/resources/generate';
import type { InputValue } from '../../../exec/resources/input';
import { toLiteral } from '../../../exec/resources/literals';
import type { Shader } from '../../../exec/shader/shader';
import { DataTypes, widthOf, type ScalarType } from '../../../exec/shader/types';
import type { Inst } from '../../../ir/handles';

export interface SpecConstant {
  readonly inst: Inst;
  readonly type: ScalarType;
  readonly bits: bigint;
}

export function specConstantsOf({ ir, specConstants }: Shader): Map<string, SpecConstant> {
  const types = new DataTypes(ir, () => undefined);
  return new Map(
    specConstants.flatMap((inst) => {
      const type = types.of(ir.type(inst)).name;
      return type ? [[specPlaceOf(ir, inst), { inst, type, bits: declaredBitsOf(ir, inst) }] as const] : [];
    }),
  );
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
