// Vulkan's uncompressed formats, read from their names.
import { linearToSrgb, srgbToLinear } from '../../exec/textures/srgb';
import { roundingOf } from '../../exec/textures/formats';
import { decodeFloat } from '../../semantics/values/floats';

const KINDS = ['UNORM', 'SNORM', 'USCALED', 'SSCALED', 'UINT', 'SINT', 'SFLOAT', 'UFLOAT', 'SRGB'] as const;

/** As SPIR-V's image formats end. */
const SUFFIXES: Partial<Record<Format['kind'], string>> = {
  SNORM: 'Snorm',
  UINT: 'ui',
  SINT: 'i',
  SFLOAT: 'f',
  UFLOAT: 'f',
};

export interface Channel {
  /** 0 to 3 for R, G, B and A. */
  readonly index: number;
  readonly bits: number;
  /** How many bits lie before it. */
  readonly shift: number;
}

export interface Format {
  readonly kind: (typeof KINDS)[number];
  readonly channels: readonly Channel[];
  readonly bytes: number;
  readonly isPacked: boolean;
}

/** Undefined for a name that is no such format. */
export function parseFormat(name: string): Format | undefined {
  const [, layout, kindName, pack] =
    /^(?:VK_FORMAT_)?((?:[RGBA]\d+){1,4})_([A-Z]+)(?:_PACK(8|16|32))?$/.exec(name) ?? [];
  const kind = KINDS.find((known) => known === kindName);
  if (!kind) return undefined;
  const isPacked = Boolean(pack);
  const parts = layout.match(/\D\d+/g)!;
  let size = 0;
  // A packed format names its highest bits first.
  const channels = (isPacked ? parts.reverse() : parts).map((part) => {
    const bits = Number(part.slice(1));
    return { index: 'RGBA'.indexOf(part[0]), bits, shift: (size += bits) - bits };
  });
  const widths = kind === 'SFLOAT' ? [16, 32, 64] : kind === 'UFLOAT' ? [10, 11] : isPacked ? undefined : [8, 16, 32];
  const isSound = channels.every(({ bits }) => widths?.includes(bits) ?? bits > 0);
  if (!isSound || (isPacked ? size !== Number(pack) || kind === 'SFLOAT' : kind === 'UFLOAT')) return undefined;
  return { kind, channels, bytes: size / 8, isPacked };
}

function unsignedAt(view: DataView, offset: number, bytes: number): number {
  return bytes === 1
    ? view.getUint8(offset)
    : bytes === 2
      ? view.getUint16(offset, true)
      : view.getUint32(offset, true);
}

/** The number in one channel of the element at `offset`. */
export function readChannel(view: DataView, offset: number, format: Format, { index, bits, shift }: Channel): number {
  const { kind } = format;
  const start = offset + shift / 8;
  if (kind === 'SFLOAT' && bits > 16) return bits === 32 ? view.getFloat32(start, true) : view.getFloat64(start, true);
  const range = 2 ** bits;
  const raw = format.isPacked
    ? (unsignedAt(view, offset, format.bytes) >>> shift) % range
    : unsignedAt(view, start, bits / 8);
  const signed = raw < range / 2 ? raw : raw - range;
  switch (kind) {
    case 'SFLOAT':
      return decodeFloat(BigInt(raw), 16);
    case 'UFLOAT':
      return decodeFloat(BigInt(raw << (15 - bits)), 16);
    case 'UNORM':
      return raw / (range - 1);
    case 'SRGB':
      return index === 3 ? raw / (range - 1) : srgbToLinear(raw / (range - 1));
    case 'SNORM':
      return Math.max(signed / (range / 2 - 1), -1);
    case 'SINT':
    case 'SSCALED':
      return signed;
    default:
      return raw;
  }
}

/** What a channel holds once a value is written to it. sRGB stays encoded, as a screen takes it. */
export function storing({ kind }: Format, { index, bits }: Channel): (value: number) => number {
  const round = roundingOf(bits, SUFFIXES[kind] ?? '');
  return kind === 'SRGB' && index < 3 ? (value) => round(linearToSrgb(value)) : round;
}
