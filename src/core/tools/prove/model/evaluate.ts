import { FIRST_GLSL_CODE, type Code } from '../../../semantics/codes';
import { coreOperation, glslOperation } from '../../../semantics/constants/evaluator';
import type { Operation } from '../../../semantics/operations/operation';
import { encodeFloat, smallestNormal } from '../../../semantics/values/floats';
import { allOnes, Domain, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { BOOL, FAULTS, IS_UNDEFINED, type Expression } from './graph';
import { MEANINGS } from './meanings';

/** The bits of a scalar, unless it is undefined. */
export type Bits = bigint | undefined;

export function operationOf(code: Code): Operation | undefined {
  return code >= FIRST_GLSL_CODE ? glslOperation(code - FIRST_GLSL_CODE) : coreOperation(code);
}

/** What the constant evaluator makes of an operation. */
export function evaluate(expression: Pick<Expression, 'code' | 'type' | 'operands'>, values: readonly Bits[]): Bits {
  const { code, type, operands } = expression;
  const [first] = values;
  if (code === IS_UNDEFINED) return BigInt(first === undefined);
  if (code === FAULTS) return BigInt(first === undefined && MEANINGS.get(operands[0].code)?.faults === true);
  if (code === (Op.Select as number)) return first === undefined ? first : values[first ? 1 : 2];
  if (code === (Op.Bitcast as number)) return first;
  if (code === (Op.LogicalAnd as number) && values.includes(0n)) return 0n;
  if (code === (Op.LogicalOr as number) && values.includes(1n)) return 1n;
  if (values.includes(undefined)) return undefined;
  const scalars = operands[0].type === BOOL ? values.map(Boolean) : values;
  const result = operationOf(code)!.ofScalars!(scalars as bigint[], operands, type) as Bits | boolean;
  return typeof result === 'boolean' ? BigInt(result) : result;
}

/** Where operations change their ways. */
export function edgeValuesOf({ domain, width }: ValueType): bigint[] {
  if (domain === Domain.Boolean) return [0n, 1n];
  const top = 1n << BigInt(width - 1);
  if (domain !== Domain.Float) {
    const stripes = allOnes(width) / 3n;
    return [0n, 1n, 2n, 3n, 7n, BigInt(width - 1), BigInt(width), stripes, top - 1n, top, top + 1n, -2n, -1n].map(
      (bits) => BigInt.asUintN(width, bits),
    );
  }
  const numbers = [0, 1, 0.5, 2.5, 1 / 3, 128, 2 ** 31, smallestNormal(width), Infinity];
  const magnitudes = [...numbers.map((x) => encodeFloat(x, width)), 1n, encodeFloat(Infinity, width) - 1n];
  return [...new Set(magnitudes.flatMap((bits) => [bits, bits | top])), encodeFloat(NaN, width)];
}
