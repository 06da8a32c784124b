// Microsoft's programming guide for DDS gives the layout. The libraries for it know few formats, and no arrays or volumes.
import { InputError } from '../../core/base/errors';
import { need } from './bytes';
import { allocateLevel, checkShape, type Shape, sidesAt, type Decoded } from './texels/shape';
import { decodeSlices, type TexelFormat } from './texels/texel-format';
import { uncompressed } from './texels/uncompressed';
import { combine, namedFormat } from './texels/vulkan-formats';

/** Offsets in the file. */
const enum Field {
  Height = 12,
  Width = 16,
  Depth = 24,
  Levels = 28,
  FormatFlags = 80,
  FourCC = 84,
  Bits = 88,
  Masks = 92,
  Caps = 112,
  DxgiFormat = 128,
  Dimension = 132,
  Flags = 136,
  ArraySize = 140,
}

const enum FormatFlag {
  AnyAlpha = 0x3,
  FourCC = 0x4,
  Yuv = 0x200,
  Palette = 0x20,
  Luminance = 0x20000,
  Signed = 0x80000,
}

const HEADER_BYTES = 128;
const DX10_HEADER_BYTES = 148;
const CUBE = 0x200;
const ALL_FACES = 0xfc00;
const VOLUME = 0x200000;
const DX10_CUBE = 0x4;
const DX10_DIMENSIONS: Readonly<Record<number, Shape['dimension'] | undefined>> = { 2: '1d', 3: '2d', 4: '3d' };

const NARROW = 'UNORM UINT SNORM SINT';
const runOf = (first: number, names: string[]): [number, string][] => names.map((name, at) => [first + at, name]);

/** A typeless format is read as the one that follows it. */
const DXGI_FORMATS = new Map<number, string | TexelFormat>([
  ...runOf(1, combine('R32G32B32A32 R32G32B32', 'SFLOAT SFLOAT UINT SINT')),
  ...runOf(9, combine('R16G16B16A16', `SFLOAT SFLOAT ${NARROW}`)),
  ...runOf(15, combine('R32G32', 'SFLOAT SFLOAT UINT SINT')),
  ...runOf(19, Array<string>(3).fill('D32_SFLOAT_S8_UINT')),
  ...runOf(23, [...combine('A2B10G10R10', 'UNORM UNORM UINT', '_PACK32'), 'B10G11R11_UFLOAT_PACK32']),
  ...runOf(27, combine('R8G8B8A8', 'UNORM UNORM SRGB UINT SNORM SINT')),
  ...runOf(33, combine('R16G16', `SFLOAT SFLOAT ${NARROW}`)),
  ...runOf(39, combine('R32', 'SFLOAT SFLOAT SFLOAT UINT SINT')),
  ...runOf(44, Array<string>(3).fill('X8_D24_UNORM_PACK32')),
  ...runOf(48, combine('R8G8', `UNORM ${NARROW}`)),
  ...runOf(53, combine('R16', `SFLOAT SFLOAT UNORM ${NARROW}`)),
  ...runOf(60, [...combine('R8', `UNORM ${NARROW}`), 'A8_UNORM']),
  [67, 'E5B9G9R9_UFLOAT_PACK32'],
  ...runOf(70, [...combine('BC1_RGBA BC2 BC3', 'UNORM UNORM SRGB'), ...combine('BC4 BC5', 'UNORM UNORM SNORM')]),
  ...runOf(85, ['R5G6B5_UNORM_PACK16', 'A1R5G5B5_UNORM_PACK16', 'B8G8R8A8_UNORM']),
  [88, bgrx('UNORM')],
  ...runOf(90, combine('B8G8R8A8', 'UNORM SRGB')),
  [92, bgrx('UNORM')],
  [93, bgrx('SRGB')],
  ...runOf(94, [...combine('BC6H', 'UFLOAT UFLOAT SFLOAT'), ...combine('BC7', 'UNORM UNORM SRGB')]),
  [115, 'A4R4G4B4_UNORM_PACK16'],
]);

/** The DXGI format for each four-character code, and for each D3DFORMAT that is written in its place. */
// prettier-ignore
const LEGACY_FORMATS = new Map<string | number, number>([
  ['DXT1', 71], ['DXT2', 74], ['DXT3', 74], ['DXT4', 77], ['DXT5', 77],
  ['ATI1', 80], ['BC4U', 80], ['BC4S', 81], ['ATI2', 83], ['BC5U', 83], ['BC5S', 84],
  [36, 11], [110, 13], [111, 54], [112, 34], [113, 10], [114, 41], [115, 16], [116, 2],
]);

function bgrx(kind: 'UNORM' | 'SRGB'): TexelFormat {
  const channels = [0, 1, 2].map((index) => ({ index, bits: 8, shift: 16 - 8 * index }));
  return uncompressed({ kind, channels, bytes: 4, isPacked: false });
}

function dxgiFormat(code: number | undefined, name: string): TexelFormat {
  const format = DXGI_FORMATS.get(code!);
  if (!format) throw new InputError(`a DDS file in ${name} cannot be read`);
  return typeof format === 'string' ? namedFormat(format)! : format;
}

function maskedFormat(file: Buffer): TexelFormat {
  const flags = file.readUInt32LE(Field.FormatFlags);
  const size = file.readUInt32LE(Field.Bits);
  if (flags & (FormatFlag.Yuv | FormatFlag.Palette))
    throw new InputError('a DDS file in YUV or with a palette cannot be read');
  const channels = [0, 1, 2, 3].flatMap((index) => {
    const mask = file.readUInt32LE(Field.Masks + (flags & FormatFlag.Luminance && index < 3 ? 0 : index * 4));
    if (!mask || (index === 3 && !(flags & (FormatFlag.AnyAlpha | FormatFlag.Signed)))) return [];
    const shift = 31 - Math.clz32(mask & -mask);
    return { index, shift, bits: 32 - Math.clz32(mask) - shift };
  });
  if (
    ![8, 16, 24, 32].includes(size) ||
    channels.length === 0 ||
    channels.some(({ shift, bits }) => shift + bits > size)
  ) {
    throw new Error(`its masks do not fit texels of ${size} bits`);
  }
  const kind = flags & FormatFlag.Signed ? 'SNORM' : 'UNORM';
  return uncompressed({ kind, channels, bytes: size / 8, isPacked: size !== 24 });
}

function readHeader(file: Buffer): { shape: Shape; format: TexelFormat; start: number } {
  need(file, HEADER_BYTES);
  const field = (at: Field): number => file.readUInt32LE(at);
  const code = field(Field.FormatFlags) & FormatFlag.FourCC ? file.toString('latin1', Field.FourCC, Field.Bits) : '';
  let format: TexelFormat;
  let dimension: Shape['dimension'] | undefined;
  let elements = 1;
  if (code === 'DX10') {
    need(file, DX10_HEADER_BYTES);
    format = dxgiFormat(field(Field.DxgiFormat), `DXGI format ${field(Field.DxgiFormat)}`);
    dimension = field(Field.Flags) & DX10_CUBE ? 'cube' : DX10_DIMENSIONS[field(Field.Dimension)];
    if (!dimension) throw new Error('its header has an unknown dimension');
    elements = field(Field.ArraySize) || 1;
  } else {
    const name = /^\w{4}$/.test(code) ? code : field(Field.FourCC);
    format = code ? dxgiFormat(LEGACY_FORMATS.get(name), `the format ${name}`) : maskedFormat(file);
    const caps = field(Field.Caps);
    dimension = caps & CUBE ? 'cube' : caps & VOLUME ? '3d' : '2d';
    if (dimension === 'cube' && (caps & ALL_FACES) !== ALL_FACES)
      throw new InputError('the cube lacks some of its faces');
  }
  const shape = checkShape({
    dimension,
    width: field(Field.Width),
    height: dimension === '1d' ? 1 : field(Field.Height),
    depth: dimension === '3d' ? field(Field.Depth) : 1,
    layers: elements * (dimension === 'cube' ? 6 : 1),
    encoding: format.encoding,
    levelCount: field(Field.Levels) || 1,
  });
  return { shape, format, start: code === 'DX10' ? DX10_HEADER_BYTES : HEADER_BYTES };
}

export function decodeDds(file: Buffer): Decoded {
  const { shape, format, start } = readHeader(file);
  const sizes = Array.from({ length: shape.levelCount }, (_, level) => {
    const [width, height, depth] = sidesAt(shape, level);
    return format.sizeOf(width, height) * depth;
  });
  need(file, start + shape.layers * sizes.reduce((sum, size) => sum + size));

  const levels = sizes.map((_, level) => allocateLevel(shape, level));
  // Each layer has all its levels before the next one starts.
  for (let layer = 0, at = start; layer < shape.layers; layer++) {
    for (const [level, texels] of levels.entries()) {
      const length = texels.length / shape.layers;
      decodeSlices(
        format,
        file.subarray(at),
        sidesAt(shape, level),
        texels.subarray(layer * length, (layer + 1) * length),
      );
      at += sizes[level];
    }
  }
  return { shape, levels };
}
