import type { Inst } from '../../../ir/handles';
import { call, Code, join, Level, token, type Scalar } from '../text/code';
import { numericName } from './types';

const bytes = new DataView(new ArrayBuffer(8));

function number(text: string, def: Inst): Code {
  return token('number', text, def, text.startsWith('-') ? Level.Unary : Level.Atom);
}

function defined(code: Code, def: Inst): Code {
  code.def = def;
  return code;
}

/** Masks and hashes read better in hexadecimal. */
function digitsOf(value: number | bigint): string {
  const decimal = String(value);
  return value >= 0xffff && !decimal.endsWith('000') ? `0x${value.toString(16).toUpperCase()}` : decimal;
}

export function integerLiteral(low: number, high: number, scalar: Scalar, width: number, def: Inst): Code {
  const isSigned = scalar === 'int';
  if (width === 64) {
    const bits = (BigInt(high) << 32n) | BigInt(low);
    return number(isSigned ? `${digitsOf(BigInt.asIntN(64, bits))}l` : `${digitsOf(bits)}ul`, def);
  }
  const spare = 32 - width;
  const digits = digitsOf(isSigned ? (low << spare) >> spare : (low << spare) >>> spare);
  if (width === 32) return number(isSigned ? digits : `${digits}u`, def);
  return defined(call(numericName(scalar, width, 1), [digits]), def);
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return (bits & 0x8000 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

export function floatValue(low: number, high: number, width: number): number {
  if (width === 16) return halfValue(low);
  bytes.setUint32(0, width === 64 ? high : low);
  bytes.setUint32(4, low);
  return width === 64 ? bytes.getFloat64(0) : bytes.getFloat32(0);
}

/** The number with the fewest digits that is this 32-bit float when it is rounded. */
export function shortestOf(value: number): number {
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return value;
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return Number(value.toPrecision(9));
}

function decimalText(value: number): string {
  const size = Math.abs(value);
  if (size === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (size < 1e-4 || size >= 1e10) return value.toExponential().replace('e+', 'e');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const FLOAT_FORMS: Readonly<Record<number, readonly [suffix: string, fromBits: string]>> = {
  16: ['hf', 'uint16BitsToFloat16'],
  32: ['', 'uintBitsToFloat'],
  64: ['lf', 'uint64BitsToDouble'],
};

/** With `isInFull` it has all the digits that a compiler needs which folds constants in double precision. */
export function floatLiteral(low: number, high: number, width: number, def: Inst, isInFull = false): Code {
  const value = floatValue(low, high, width);
  const [suffix, fromBits] = FLOAT_FORMS[width];
  if (!Number.isFinite(value)) return defined(call(fromBits, [integerLiteral(low, high, 'uint', width, def)]), def);
  // Compilers differ in how they round to half precision, so those are given exactly.
  return number(decimalText(width === 32 && !isInFull ? shortestOf(value) : value) + suffix, def);
}

export function smallInteger(value: number): Code {
  return join([String(value)]);
}

const ESCAPES: Readonly<Partial<Record<string, string>>> = { '\n': '\\n', '\t': '\\t', '"': '\\"', '\\': '\\\\' };

/** All in printable ASCII, so that nothing in it can end the string or the line. */
export function stringLiteral(text: string, def?: Inst): Code {
  const inOctal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return token('string', `"${text.replace(/[^ -~]|["\\]/gu, (each) => ESCAPES[each] ?? inOctal(each))}"`, def);
}
