import {
  KHR_DF_MODEL_ETC1S,
  KHR_DF_MODEL_UASTC,
  KHR_DF_TRANSFER_SRGB,
  KHR_SUPERCOMPRESSION_NONE,
  KHR_SUPERCOMPRESSION_ZLIB,
  KHR_SUPERCOMPRESSION_ZSTD,
  type KTX2Container,
  read,
} from 'ktx-parse';
import { ZSTDDecoder } from 'zstddec';
import { InputError } from '../../core/base/errors';
import { transcodeBasis } from './basis';
import { inflateAtMost, need } from './bytes';
import { allocateLevel, checkShape, type Shape, sidesAt, type Decoded } from './texels/shape';
import { swizzled } from './swizzle';
import { decodeSlices, type TexelFormat } from './texels/texel-format';
import { namedFormat, VULKAN_FORMATS } from './texels/vulkan-formats';

const LEVEL_COUNT = 40;
const LEVEL_INDEX = 80;
const INDEX_ENTRY_BYTES = 24;
const MODEL_UASTC_HDR = 167;

function readContainer(file: Buffer): KTX2Container {
  // ktx-parse would read past the file's end, into whatever shares its memory.
  need(file, LEVEL_INDEX);
  const end = LEVEL_INDEX + (file.readUInt32LE(LEVEL_COUNT) || 1) * INDEX_ENTRY_BYTES;
  need(file, end);
  for (let at = LEVEL_INDEX; at < end; at += INDEX_ENTRY_BYTES) {
    need(file, Number(file.readBigUInt64LE(at) + file.readBigUInt64LE(at + 8)));
  }
  return read(new Uint8Array(file));
}

/** What the transcoder makes of the file, if it is in one of Basis Universal's codecs. */
function basisFormatOf({
  dataFormatDescriptor: [{ colorModel, transferFunction }],
}: KTX2Container): string | undefined {
  if (colorModel === MODEL_UASTC_HDR) return 'R16G16B16A16_SFLOAT';
  if (colorModel !== KHR_DF_MODEL_ETC1S && colorModel !== KHR_DF_MODEL_UASTC) return undefined;
  return transferFunction === KHR_DF_TRANSFER_SRGB ? 'R8G8B8A8_SRGB' : 'R8G8B8A8_UNORM';
}

function shapeOf(container: KTX2Container, { encoding }: TexelFormat): Shape {
  const { pixelWidth, pixelHeight, pixelDepth, layerCount, faceCount, levelCount } = container;
  if (faceCount !== 1 && faceCount !== 6) throw new Error(`it has ${faceCount} faces`);
  return checkShape({
    dimension: faceCount === 6 ? 'cube' : pixelDepth ? '3d' : pixelHeight ? '2d' : '1d',
    width: pixelWidth,
    height: pixelHeight || 1,
    depth: pixelDepth || 1,
    layers: (layerCount || 1) * faceCount,
    encoding,
    levelCount,
  });
}

async function expand(bytes: Uint8Array, scheme: number, size: number): Promise<Uint8Array> {
  if (scheme === KHR_SUPERCOMPRESSION_NONE) return bytes;
  if (scheme === KHR_SUPERCOMPRESSION_ZLIB) return inflateAtMost(bytes, size);
  if (scheme !== KHR_SUPERCOMPRESSION_ZSTD)
    throw new InputError(`a KTX2 file with supercompression ${scheme} cannot be read`);
  const zstd = new ZSTDDecoder();
  await zstd.init();
  const expanded = zstd.decode(bytes, size);
  if (expanded.length !== size) throw new Error('its Zstandard data does not expand to the size that its header says');
  return expanded;
}

export async function decodeKtx2(file: Buffer): Promise<Decoded> {
  const container = readContainer(file);
  const basisFormat = basisFormatOf(container);
  const name = basisFormat ?? VULKAN_FORMATS[container.vkFormat] ?? `VkFormat ${container.vkFormat}`;
  const format = namedFormat(name);
  if (!format) throw new InputError(`a KTX2 file in ${name} cannot be read; save it uncompressed, or as BC or Basis`);
  const shape = shapeOf(container, format);
  const transcoded = basisFormat ? await transcodeBasis(file, shape) : undefined;

  const levels = [];
  for (const [level, { levelData }] of container.levels.entries()) {
    const sides = sidesAt(shape, level);
    const size = format.sizeOf(sides[0], sides[1]) * sides[2] * shape.layers;
    const bytes = transcoded?.[level] ?? (await expand(levelData, container.supercompressionScheme, size));
    if (bytes.length !== size) throw new Error(`level ${level} has ${bytes.length} bytes, and not ${size}`);
    levels.push(allocateLevel(shape, level));
    decodeSlices(format, bytes, sides, levels[level]);
  }
  const swizzle = container.keyValue.KTXswizzle;
  return typeof swizzle === 'string' ? swizzled(shape, levels, swizzle) : { shape, levels };
}
