import { InputError } from '../../core/base/errors';
import type { Texture } from '../../core/exec/textures/texture';

interface FileKind {
  readonly name: string;
  /** How its files start, as Latin-1. */
  readonly magic: string;
  decode(file: Buffer, srgb: boolean | undefined): Promise<Texture>;
}

const KINDS: readonly FileKind[] = [
  { name: 'PNG', magic: '\x89PNG', decode: async (file, srgb) => (await import('./png')).decodePng(file, srgb) },
  { name: 'JPEG', magic: '\xff\xd8\xff', decode: async (file) => (await import('./jpeg')).decodeJpeg(file) },
];

function kindOf(bytes: Uint8Array): FileKind | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return KINDS.find(({ magic }) => start.startsWith(magic));
}

/** Whether the bytes start as an image does that `decodeTexture` reads. */
export function isImage(bytes: Uint8Array): boolean {
  return kindOf(bytes) !== undefined;
}

/**
 * Knows the file by its content. One that can hold mip levels keeps its own, and any other gets box-filtered ones.
 * `srgb` overrides what the file says of its 8-bit colours. An `InputError` names the cause, and the caller the file.
 */
export async function decodeTexture(bytes: Uint8Array, { srgb }: { srgb?: boolean } = {}): Promise<Texture> {
  const kind = kindOf(bytes);
  if (!kind) throw new InputError('not a PNG, JPEG, EXR, KTX2 or DDS image');
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const texture = await kind.decode(file, srgb).catch((error: Error) => {
    throw error instanceof InputError ? error : new InputError(`the ${kind.name} file is damaged: ${error.message}`);
  });
  const isBytes = texture.encoding === 'unorm8' || texture.encoding === 'srgb8';
  return isBytes && srgb !== undefined ? { ...texture, encoding: srgb ? 'srgb8' : 'unorm8' } : texture;
}
