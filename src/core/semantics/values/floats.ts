// IEEE 754 binary16, binary32 and binary64. A double holds each exactly, and has enough bits that computing a sum,
// product, quotient or root in it and then rounding gives the correctly rounded narrow result.

const scratch = new DataView(new ArrayBuffer(8));

const HALF_SIGN = 0x8000;
const HALF_INFINITY = 0x7c00;
const HALF_NAN = 0x7e00;
const HALF_UNIT = 0x400;

const QUIET_NANS: Readonly<Record<number, bigint>> = { 16: BigInt(HALF_NAN), 32: 0x7fc00000n, 64: 0x7ff8n << 48n };

export function decodeFloat(bits: bigint, width: number): number {
  if (width === 16) return decodeHalf(Number(bits));
  if (width === 32) {
    scratch.setUint32(0, Number(bits));
    return scratch.getFloat32(0);
  }
  scratch.setBigUint64(0, bits);
  return scratch.getFloat64(0);
}

/** Rounds to nearest, ties to even. Every NaN becomes the same quiet one. */
export function encodeFloat(value: number, width: number): bigint {
  if (Number.isNaN(value)) return QUIET_NANS[width];
  if (width === 16) return BigInt(encodeHalf(value));
  if (width === 32) {
    scratch.setFloat32(0, value);
    return BigInt(scratch.getUint32(0));
  }
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

export function roundFloat(value: number, width: number): number {
  if (width === 16) return Number.isNaN(value) ? value : decodeHalf(encodeHalf(value));
  return width === 32 ? Math.fround(value) : value;
}

export function roundHalfToEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

export function signBit(width: number): bigint {
  return 1n << BigInt(width - 1);
}

export function smallestNormal(width: number): number {
  return width === 16 ? 2 ** -14 : width === 32 ? 2 ** -126 : 2 ** -1022;
}

export function isDenormal(value: number, width: number): boolean {
  return value !== 0 && Math.abs(value) < smallestNormal(width);
}

/** Finite, and neither zero nor denormal. */
export function isNormal(value: number, width: number): boolean {
  return Number.isFinite(value) && Math.abs(value) >= smallestNormal(width);
}

/** The whole part of the base-2 logarithm of a finite magnitude that is not zero. */
export function exponentOf(value: number): number {
  if (isDenormal(value, 64)) return exponentOf(value * 2 ** 64) - 64;
  scratch.setFloat64(0, value);
  return ((scratch.getUint16(0) >> 4) & 0x7ff) - 1023;
}

function decodeHalf(bits: number): number {
  const exponent = (bits & HALF_INFINITY) >> 10;
  const fraction = bits & (HALF_UNIT - 1);
  const sign = bits & HALF_SIGN ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (HALF_UNIT + fraction) * 2 ** (exponent - 25);
}

function encodeHalf(value: number): number {
  const sign = value < 0 || Object.is(value, -0) ? HALF_SIGN : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 2 ** 16) return sign | HALF_INFINITY;
  const exponent = magnitude < 2 ** -14 ? -14 : exponentOf(magnitude);
  // The leading bit adds one to the exponent field, and a significand that rounds up carries into it.
  return sign | ((exponent + 14) * HALF_UNIT + roundHalfToEven(magnitude * 2 ** (10 - exponent)));
}
