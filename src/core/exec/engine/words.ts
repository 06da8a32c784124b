// Scalars as the words of a `StageSlot`.
import { decodeFloat, encodeFloat } from '../../semantics/values/floats';
import { widthOf, type ScalarType } from '../shader/types';

export function wordOf(bits: bigint, type: ScalarType): number {
  const width = widthOf(type);
  if (type === 'f16' || type === 'f64') return Number(encodeFloat(decodeFloat(bits, width), 32));
  return Number(BigInt.asUintN(32, type.startsWith('i') ? BigInt.asIntN(width, bits) : bits));
}

export function bitsOfWord(word: number, type: ScalarType): bigint {
  const width = widthOf(type);
  if (type === 'bool') return BigInt(word !== 0);
  if (type === 'f16' || type === 'f64') return encodeFloat(decodeFloat(BigInt(word), 32), width);
  return BigInt.asUintN(width, BigInt(type.startsWith('i') ? word | 0 : word));
}

/** The number that a scalar stands for. */
export function numberOf(bits: bigint, type: ScalarType): number {
  if (type.startsWith('f')) return decodeFloat(bits, widthOf(type));
  return Number(type.startsWith('i') ? BigInt.asIntN(widthOf(type), bits) : bits);
}
