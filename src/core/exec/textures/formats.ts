import { roundHalfToEven } from '../../semantics/values/floats';
import type { ImageType } from './image-type';
import type { Encoding } from './texture';

type Round = (value: number) => number;

/** For each component that a format has, the value that it holds once a number is written to it. */
export type Format = readonly Round[];

function normalized(steps: number, lowest: number): Round {
  return (value) => Math.fround(roundHalfToEven(Math.min(Math.max(value, lowest), 1) * steps) / steps) || 0;
}

/** Rounds a magnitude to a float with five bits of exponent, as if that had no largest value. */
function smallFloat(fractionBits: number): Round {
  // A sum with a number so large that its last bit is worth one step drops the lower bits.
  const levers = Float64Array.from({ length: 31 }, (_, i) => 2 ** (52 + i - 14 - fractionBits));
  return (magnitude) => {
    const lever = levers[Math.max(31 - Math.clz32(Math.min(magnitude, 2 ** 16) * 2 ** 14), 0)];
    return magnitude + lever - lever;
  };
}

function half(): Round {
  const round = smallFloat(10);
  return (value) => {
    const magnitude = round(Math.abs(value));
    return Math.sign(value) * (magnitude < 2 ** 16 ? magnitude : Infinity);
  };
}

/** The floats of 10 and 11 bits have no sign, and end at their largest finite value. */
function unsignedFloat(fractionBits: number): Round {
  const [round, largest] = [smallFloat(fractionBits), (2 - 2 ** -fractionBits) * 2 ** 15];
  return (value) => (value <= 0 ? 0 : value === Infinity ? value : Math.min(round(value), largest));
}

/** Vulkan leaves an integer that does not fit undefined. Devices mostly saturate. */
function integer(bits: number, isSigned: boolean): Round {
  if (bits >= 32) return isSigned ? (value) => value | 0 : (value) => value >>> 0;
  const limit = 2 ** (bits - Number(isSigned));
  return isSigned
    ? (value) => Math.min(Math.max(value | 0, -limit), limit - 1)
    : (value) => Math.min(value >>> 0, limit - 1);
}

/** For one component, by how its format's name ends. */
export function roundingOf(bits: number, suffix: string): Round {
  if (suffix === 'i' || suffix === 'ui') return integer(bits, suffix === 'i');
  if (suffix === 'Snorm') return normalized(2 ** (bits - 1) - 1, -1);
  if (suffix !== 'f') return normalized(2 ** bits - 1, 0);
  return bits < 16 ? unsignedFloat(bits - 5) : bits === 16 ? half() : Math.fround;
}

/** The declared one. Where that is unknown, the bound texture's encoding decides. */
export function formatNameOf({ format, numbers }: ImageType, encoding: Encoding): string {
  if (format !== 'Unknown') return format;
  if (numbers !== 'float') return numbers === 'int' ? 'Rgba32i' : 'Rgba32ui';
  return encoding === 'unorm8' ? 'Rgba8' : 'Rgba32f';
}

export function formatOf(name: string): Format {
  const suffix = /\D*$/.exec(name)![0];
  // A name has a letter for each component, then their bits, as in Rg16f, Rgb10A2 and R11fG11fB10f.
  return [...name.matchAll(/([rgba]+)(\d+)/gi)].flatMap(([, letters, bits]) =>
    Array<Round>(letters.length).fill(roundingOf(Number(bits), suffix)),
  );
}

/** What a component reads as after a write. One that the format lacks is 0, and a missing alpha 1. */
export function heldIn(format: Format, component: number, value: number): number {
  return component < format.length ? format[component](value) : Number(component === 3);
}
