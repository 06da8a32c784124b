import { encodeFloat } from '../../semantics/values/floats';
import { mixHash } from '../../base/hash';
import { widthOf, type ScalarType } from '../shader/types';

const HASH_RANGE = 2 ** 30;

export function hashText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = mixHash(hash, text.charCodeAt(i));
  return hash;
}

/** Random numbers that depend on nothing but the hash they start from. */
export class Dice {
  private rolls = 0;

  constructor(private readonly hash: number) {}

  /** From 0 up to 1. */
  fraction(): number {
    return mixHash(mixHash(this.hash, ++this.rolls), this.rolls) / HASH_RANGE;
  }

  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  bits(width: number): bigint {
    let bits = 0n;
    for (let i = 0; i < width; i += 16) bits = (bits << 16n) | BigInt(this.between(0, 0xffff));
    return BigInt.asUintN(width, bits);
  }
}

/** Makes the bits of one input. */
export type Generate = (dice: Dice, type: ScalarType, style: Style) => bigint;

/** What the numbers of one seed are like. Mixing kinds freely would spoil nearly every run with one wild value. */
export interface Style {
  readonly float: (dice: Dice) => number;
  readonly integer: (dice: Dice, width: number) => number | bigint;
  /** Whether ids, such as the workgroup's, are 0, so that a check against a small count passes. */
  readonly startsAtOrigin: boolean;
}

const FLOAT_EDGES = [0, -0, 1, -1, 0.5, 2, 255, 1e-3, 1e4];
const FLOAT_EXTREMES = [Infinity, -Infinity, NaN, 3e38, -3e38, 2e-38];

const floats =
  (low: number, high: number) =>
  (dice: Dice): number =>
    dice.between(low * 1000, high * 1000) / 1000;

const integers =
  (low: number, high: number) =>
  (dice: Dice): number =>
    dice.between(low, high);

const unit = floats(0.05, 0.95);
const signed = floats(-2, 2);

function edgyFloat(dice: Dice): number {
  return dice.fraction() < 0.3 ? dice.pick(FLOAT_EDGES) : signed(dice);
}

function extremeFloat(dice: Dice): number {
  return dice.fraction() < 0.1 ? dice.pick(FLOAT_EXTREMES) : edgyFloat(dice);
}

function edgyInteger(dice: Dice, width: number): number | bigint {
  const top = 1n << BigInt(width - 1);
  if (dice.fraction() < 0.6) return dice.between(0, 4);
  return dice.pick([-1n, -2n, top, top - 1n, top + 1n, 31n, 32n, 255n, 256n, 65535n, 65536n]);
}

function anyInteger(dice: Dice, width: number): number | bigint {
  return dice.fraction() < 0.25 ? dice.between(0, 15) : dice.bits(width);
}

const STYLES: readonly Style[] = [
  { float: extremeFloat, integer: edgyInteger, startsAtOrigin: true },
  { float: unit, integer: integers(1, 3), startsAtOrigin: true },
  { float: signed, integer: integers(0, 2), startsAtOrigin: true },
  { float: unit, integer: integers(0, 1), startsAtOrigin: true },
  { float: floats(0.1, 4), integer: integers(2, 24), startsAtOrigin: false },
  { float: floats(-1, 1), integer: anyInteger, startsAtOrigin: false },
  { float: edgyFloat, integer: integers(0, 7), startsAtOrigin: true },
  { float: floats(-40, 40), integer: integers(-3, 5), startsAtOrigin: false },
  { float: (dice) => dice.pick([0, 0, 1, 1, 1, 0.5, -1, 2]), integer: integers(0, 3), startsAtOrigin: true },
];

export const STYLE_COUNT = STYLES.length;

export function styleOf(seed: number): Style {
  return STYLES[seed % STYLE_COUNT];
}

/** Far apart and well aligned, so that no two generated buffers overlap. */
export const anAddress: Generate = (dice) => BigInt(dice.between(1, 0xfffff)) << 32n;

export const anyValue: Generate = (dice, type, style) => {
  const width = widthOf(type);
  if (type === 'bool') return BigInt(dice.between(0, 1));
  if (type === 'address') return anAddress(dice, type, style);
  if (type.startsWith('f')) return encodeFloat(style.float(dice), width);
  return BigInt.asUintN(width, BigInt(style.integer(dice, width)));
};

/** One of some numbers, as an integer or a float. */
export function oneOf(...choices: readonly number[]): Generate {
  return (dice, type) => numberBits(dice.pick(choices), type);
}

/** An id up to `high`. */
export function anIndex(high: number): Generate {
  return (dice, type, style) => numberBits(style.startsAtOrigin ? 0 : dice.between(0, high), type);
}

export function numberBits(value: number, type: ScalarType): bigint {
  const width = widthOf(type);
  return type.startsWith('f') ? encodeFloat(value, width) : BigInt.asUintN(width, BigInt(Math.trunc(value)));
}
