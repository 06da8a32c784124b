import { literalWordCount, type NumberType } from '../definitions';
import { floatFormat, formatFloatBits, parseFloatBits } from './floats';

export const UINT32: NumberType = { kind: 'unsigned', width: 32 };
export const INT32: NumberType = { kind: 'signed', width: 32 };
export const FLOAT32: NumberType = { kind: 'float', width: 32 };

const INTEGER = /^([+-]?)(?:(0x[\da-f]+)|(0[0-7]*)|([1-9]\d*))$/i;

export function describeNumberType(type: NumberType): string {
  return `${type.kind === 'float' ? 'a float' : type.kind === 'signed' ? 'a signed integer' : 'an unsigned integer'} of ${type.width} bits`;
}

/** The words of a literal, low word first; undefined if the text is not a number of that type. */
export function parseNumber(text: string, type: NumberType): number[] | undefined {
  const bits = parseBits(text, type);
  if (bits === undefined) return undefined;
  const low = Number(BigInt.asUintN(32, bits));
  return type.width > 32 ? [low, Number(BigInt.asUintN(32, bits >> 32n))] : [low];
}

function parseBits(text: string, type: NumberType): bigint | undefined {
  if (type.kind !== 'float') return type.width > 0 && type.width <= 64 ? parseInteger(text, type) : undefined;
  const format = floatFormat(type);
  return format && parseFloatBits(text, format);
}

/** Reads C's three bases. Hexadecimal gives the bits of a signed number, so 0xff is -1 in 8 bits. */
function parseInteger(text: string, type: NumberType): bigint | undefined {
  const match = INTEGER.exec(text);
  if (!match) return undefined;
  const [, sign, hexadecimal, octal, decimal] = match;
  const magnitude = BigInt(octal ? `0o${octal}` : hexadecimal || decimal);
  const value = sign === '-' ? -magnitude : magnitude;
  if (hexadecimal && value === BigInt.asUintN(type.width, value)) return integerValue(value, type);
  return value === integerValue(value, type) ? value : undefined;
}

function integerValue(bits: bigint, { kind, width }: NumberType): bigint {
  return kind === 'signed' ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
}

/** The text of the literal in `words[start..end)`; undefined if no text of that type gives these words. */
export function formatNumber(
  words: ArrayLike<number>,
  start: number,
  end: number,
  type: NumberType,
): string | undefined {
  if (end - start !== literalWordCount(type) || type.width > 64) return undefined;
  if (type.width === 32 && type.kind !== 'float')
    return String(type.kind === 'signed' ? words[start] | 0 : words[start]);
  const bits = BigInt(words[start]) | (type.width > 32 ? BigInt(words[start + 1]) << 32n : 0n);
  const value = integerValue(bits, type);
  if (BigInt.asUintN((end - start) * 32, value) !== bits) return undefined;
  if (type.kind !== 'float') return String(value);
  const format = floatFormat(type);
  return format && formatFloatBits(bits, format);
}
