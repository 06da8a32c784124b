import { InputError } from '../../core/base/errors';
import { withMipLevels } from '../../core/exec/textures/mip-levels';
import type { Texture } from '../../core/exec/textures/texture';
import { type Decoded, isEightBit } from './texels/shape';

interface FileKind {
  readonly name: string;
  /** How its files start, as Latin-1. */
  readonly magic: string;
  decode(file: Buffer, srgb: boolean | undefined): Promise<Decoded>;
}

const KINDS: readonly FileKind[] = [
  { name: 'PNG', magic: '\x89PNG', decode: async (file, srgb) => (await import('./png')).decodePng(file, srgb) },
  { name: 'JPEG', magic: '\xff\xd8\xff', decode: async (file) => (await import('./jpeg')).decodeJpeg(file) },
  { name: 'EXR', magic: 'v/1\x01', decode: async (file) => (await import('./exr')).decodeExr(file) },
  { name: 'KTX2', magic: '«KTX 20»', decode: async (file) => (await import('./ktx2')).decodeKtx2(file) },
  { name: 'DDS', magic: 'DDS ', decode: async (file) => (await import('./dds')).decodeDds(file) },
];

/**
 * Knows the file by its content. KTX2 and DDS keep their own mip levels, and the others get box-filtered ones.
 * `srgb` overrides what the file says of its 8-bit colours. An `InputError` names the cause, and the caller the file.
 */
export async function decodeTexture(bytes: Uint8Array, { srgb }: { srgb?: boolean } = {}): Promise<Texture> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const kind = KINDS.find(({ magic }) => file.toString('latin1', 0, magic.length) === magic);
  if (!kind) throw new InputError('not a PNG, JPEG, EXR, KTX2 or DDS image');
  const { shape, levels } = await kind.decode(file, srgb).catch((error: unknown) => {
    throw error instanceof InputError
      ? error
      : new InputError(`the ${kind.name} file is damaged: ${(error as Error).message}`);
  });
  const { levelCount, ...sides } = shape;
  const encoding = srgb === undefined || !isEightBit(shape.encoding) ? shape.encoding : srgb ? 'srgb8' : 'unorm8';
  const texture = { ...sides, encoding, levels };
  return levelCount === 0 ? withMipLevels(texture) : texture;
}
