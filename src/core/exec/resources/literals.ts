import { decodeFloat, encodeFloat } from '../../semantics/values/floats';
import { widthOf, type ScalarType } from '../shader/types';

/** A scalar as JSON holds it. A string is `NaN`, `Infinity`, `-0`, a long integer, or the bits in hexadecimal. */
export type Literal = number | boolean | string;

function hex(bits: bigint): string {
  return `0x${bits.toString(16)}`;
}

/** The shortest decimal that reads back as the same bits. */
function shortestFloat(bits: bigint, width: number): Literal {
  const value = decodeFloat(bits, width);
  if (Object.is(value, -0)) return '-0';
  if (!Number.isFinite(value)) return encodeFloat(value, width) === bits ? String(value) : hex(bits);
  for (let digits = 1; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (encodeFloat(short, width) === bits) return short;
  }
  return value;
}

export function toLiteral(bits: bigint, type: ScalarType): Literal {
  if (type === 'bool') return bits !== 0n;
  if (type === 'address') return hex(bits);
  if (type.startsWith('f')) return shortestFloat(bits, widthOf(type));
  const integer = type.startsWith('i') ? BigInt.asIntN(widthOf(type), bits) : bits;
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
}

/** Undefined if the type has no such value. */
export function fromLiteral(literal: Literal, type: ScalarType): bigint | undefined {
  if (type === 'bool' || typeof literal === 'boolean')
    return type === 'bool' && typeof literal === 'boolean' ? BigInt(literal) : undefined;
  const [text, width] = [Object.is(literal, -0) ? '-0' : String(literal), widthOf(type)];
  if (/^0x[\da-f]+$/i.test(text)) return BigInt(text) >> BigInt(width) ? undefined : BigInt(text);
  if (type.startsWith('f'))
    return text === 'NaN' || (text.trim() && !Number.isNaN(Number(text)))
      ? encodeFloat(Number(text), width)
      : undefined;
  if (!/^-?\d+$/.test(text)) return undefined;
  const bits = BigInt.asUintN(width, BigInt(text));
  return (type.startsWith('i') ? BigInt.asIntN(width, bits) : bits) === BigInt(text) ? bits : undefined;
}
