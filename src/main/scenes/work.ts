import type { Texture } from '../../core/exec/textures/texture';
import { decodeTexture } from '../images/decode';
import { pack, unpack } from '../store/history/chunks';
import type { Chunk } from '../store/history/session';
import { inSharedMemory } from './files';

export function packSceneFile(bytes: Uint8Array): Chunk {
  return pack(bytes);
}

export function unpackSceneFile(chunk: Chunk): Uint8Array {
  return inSharedMemory(unpack(chunk));
}

export function decodeSceneFile({ bytes, srgb }: { bytes: Uint8Array; srgb?: boolean }): Promise<Texture> {
  return decodeTexture(bytes, { srgb });
}
