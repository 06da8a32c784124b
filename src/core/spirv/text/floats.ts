import type { NumberType } from '../definitions';
import { Kind } from '../generated/enums';
import { enumerantName } from '../grammar';

export interface FloatFormat {
  /** The friendly name of its type. */
  readonly name: string;
  readonly width: number;
  readonly fractionBits: number;
  /** The significant digits that tell all values apart. A format without them is printed in hexadecimal. */
  readonly decimalDigits?: number;
  /** The top exponent holds numbers too, and only the pattern of all ones is a NaN. */
  readonly lacksInfinity?: boolean;
}

const SINGLE: FloatFormat = { name: 'float', width: 32, fractionBits: 23, decimalDigits: 9 };

const IEEE_FORMATS: readonly FloatFormat[] = [
  { name: 'half', width: 16, fractionBits: 10 },
  SINGLE,
  { name: 'double', width: 64, fractionBits: 52, decimalDigits: 17 },
];

const ENCODED_FORMATS: ReadonlyMap<string, FloatFormat> = new Map([
  ['BFloat16KHR', { name: 'bfloat16', width: 16, fractionBits: 7 }],
  ['Float8E4M3EXT', { name: 'fp8e4m3', width: 8, fractionBits: 3, lacksInfinity: true }],
  ['Float8E5M2EXT', { name: 'fp8e5m2', width: 8, fractionBits: 2 }],
]);

export function floatFormat({ width, encoding }: NumberType): FloatFormat | undefined {
  if (encoding === undefined) return IEEE_FORMATS.find((format) => format.width === width);
  const format = ENCODED_FORMATS.get(enumerantName(Kind.FPEncoding, encoding));
  return format?.width === width ? format : undefined;
}

const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^[+-]?0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

const scratch = new DataView(new ArrayBuffer(8));

function biasOf({ width, fractionBits }: FloatFormat): number {
  return 2 ** (width - fractionBits - 2) - 1;
}

/** The bits with the top exponent and no fraction. */
function infinityOf(format: FloatFormat): bigint {
  return BigInt(2 * biasOf(format) + 1) << BigInt(format.fractionBits);
}

function signBitOf({ width }: FloatFormat): bigint {
  return 1n << BigInt(width - 1);
}

/** The bits of a decimal or hexadecimal literal; undefined if it is neither, or too large. */
export function parseFloatBits(text: string, format: FloatFormat): bigint | undefined {
  const magnitude = DECIMAL.test(text) ? decimalMagnitude(text, format) : hexadecimalMagnitude(text, format);
  return magnitude !== undefined && text.startsWith('-') ? magnitude | signBitOf(format) : magnitude;
}

function decimalMagnitude(text: string, format: FloatFormat): bigint | undefined {
  if (format.width >= SINGLE.width) return nearestMagnitude(text, format);
  // spirv-as reads a narrower float as a 32-bit one and drops the spare bits. The same text must give the same words.
  const single = nearestMagnitude(text, SINGLE);
  return single === undefined
    ? undefined
    : finite(hexadecimalMagnitude(hexadecimalText(single, SINGLE), format), format);
}

function finite(bits: bigint | undefined, format: FloatFormat): bigint | undefined {
  const limit = format.lacksInfinity ? signBitOf(format) - 1n : infinityOf(format);
  return bits !== undefined && bits < limit ? bits : undefined;
}

/** Ties go to even. */
function nearestMagnitude(text: string, format: FloatFormat): bigint | undefined {
  const value = Math.abs(Number(text));
  if (value === Infinity) return undefined;
  scratch.setFloat64(0, value);
  if (format.width === 64) return scratch.getBigUint64(0);

  const minExponent = 1 - biasOf(format);
  const exponent = Math.max((scratch.getUint16(0) >> 4) - 1023, minExponent);
  const unit = exponent - format.fractionBits;
  const units = value / 2 ** unit;
  const below = Math.floor(units);
  // Reading the text as a double has rounded once already, which can hide what side of a tie it is on.
  const side = units - below - 0.5 || compareExactly(text, BigInt(2 * below + 1), unit - 1);
  const rounded = side > 0 || (side === 0 && below % 2 === 1) ? below + 1 : below;
  return finite(BigInt((exponent - minExponent) * 2 ** format.fractionBits + rounded), format);
}

/** The sign of the decimal's magnitude minus `significand` × 2^`exponent`. */
function compareExactly(decimal: string, significand: bigint, exponent: number): number {
  const [, whole, fraction = '', power = '0'] = DECIMAL.exec(decimal) ?? [];
  const tens = Number(power) - fraction.length;
  const left = (BigInt(whole + fraction) * 10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(-exponent, 0));
  const right = (significand * 10n ** BigInt(Math.max(-tens, 0))) << BigInt(Math.max(exponent, 0));
  return Math.sign(Number(left - right));
}

/** Spells out bits: the top exponent gives an infinity or a NaN, and spare digits are dropped, as in spirv-as. */
function hexadecimalMagnitude(text: string, format: FloatFormat): bigint | undefined {
  const match = HEXADECIMAL.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = '', power] = match;
  const significand = BigInt(`0x${whole}${fraction}`);
  const scale = Number(power) - 4 * fraction.length;
  const leading = scale + significand.toString(2).length - 1;
  const bias = biasOf(format);
  if (significand === 0n || leading < 1 - bias - format.fractionBits) return 0n;
  if (leading > bias + 1) return format.lacksInfinity ? undefined : infinityOf(format);
  const exponent = Math.max(leading, 1 - bias);
  const units = significand << BigInt(scale - exponent + format.fractionBits);
  return (BigInt(exponent + bias - 1) << BigInt(format.fractionBits)) + units;
}

/** Text that reads back as the same bits: decimal for zero and normal numbers of 32 and 64 bits, else hexadecimal. */
export function formatFloatBits(bits: bigint, format: FloatFormat): string {
  const sign = bits & signBitOf(format) ? '-' : '';
  const magnitude = bits & (signBitOf(format) - 1n);
  const isNormal = magnitude >> BigInt(format.fractionBits) > 0n && magnitude < infinityOf(format);
  if (!format.decimalDigits || !(isNormal || magnitude === 0n)) return sign + hexadecimalText(magnitude, format);
  scratch.setBigUint64(0, magnitude);
  return sign + decimalText(format.width === 64 ? scratch.getFloat64(0) : scratch.getFloat32(4), format.decimalDigits);
}

function hexadecimalText(magnitude: bigint, format: FloatFormat): string {
  if (magnitude === 0n) return '0x0p+0';
  const biased = Number(magnitude >> BigInt(format.fractionBits));
  const fraction = BigInt.asUintN(format.fractionBits, magnitude);
  const significand = biased ? fraction | (1n << BigInt(format.fractionBits)) : fraction;
  const places = significand.toString(2).length - 1;
  const exponent = Math.max(biased, 1) - biasOf(format) - format.fractionBits + places;
  const digits = (significand << BigInt(-places & 3)).toString(16);
  return `0x${withPoint('1', digits.slice(1))}p${exponent < 0 ? '' : '+'}${exponent}`;
}

/** As C's %g. */
function decimalText(value: number, precision: number): string {
  const [mantissa, power] = toExponentialTiesToEven(value, precision).split('e');
  const digits = mantissa.replace('.', '');
  const exponent = Number(power);
  if (exponent < -4 || exponent >= precision) {
    return `${withPoint(digits[0], digits.slice(1))}e${power[0]}${power.slice(1).padStart(2, '0')}`;
  }
  if (exponent < 0) return withPoint('0', '0'.repeat(-exponent - 1) + digits);
  return withPoint(digits.slice(0, exponent + 1), digits.slice(exponent + 1));
}

/** `toExponential` alone rounds every tie up. */
function toExponentialTiesToEven(value: number, precision: number): string {
  const exact = value.toExponential(precision + 30);
  const tieAboveEven = /^[02468]50*(e.*)$/.exec(exact.slice(precision));
  return tieAboveEven ? exact.slice(0, precision + 1) + tieAboveEven[1] : value.toExponential(precision - 1);
}

function withPoint(whole: string, fraction: string): string {
  const digits = fraction.replace(/0+$/, '');
  return digits ? `${whole}.${digits}` : whole;
}
