import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Remark } from '../../../core/ir/journal';
import type { Snapshot } from '../../../core/ir/snapshot';
import { DamageError } from './faults';
import type { Checkpoint, Chunk } from './session';
import { sha256 } from '../../platform/hash';

/** Higher qualities save little on journals, and make recording much slower. */
const BROTLI_QUALITY = 1;
export const WORDS_PER_REMARK = 4;

export function pack(content: Uint8Array | Uint32Array): Chunk {
  const bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  const data = brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY } });
  return { hash: sha256(bytes), size: bytes.length, data };
}

export function unpack({ hash, size, data }: Chunk): Uint8Array {
  const damage = `chunk ${hash.slice(0, 12)} does not match its hash`;
  let bytes: Uint8Array;
  try {
    bytes = brotliDecompressSync(data, { maxOutputLength: size + 1 });
  } catch (cause) {
    throw new DamageError(damage, { cause });
  }
  if (sha256(bytes) !== hash) throw new DamageError(damage);
  // A copy, since zlib's result may lie unaligned in a shared buffer.
  return new Uint8Array(bytes);
}

export function unpackWords(chunk: Chunk): Uint32Array {
  return new Uint32Array(unpack(chunk).buffer);
}

export function packSnapshot({ words, uids }: Snapshot): Checkpoint {
  return { words: pack(words), uids: pack(uids) };
}

export function packRemarks(remarks: readonly Remark[]): Chunk {
  return pack(new Uint32Array(remarks.flatMap(({ rule, args }) => [rule, ...args])));
}

export function remarksIn(words: Uint32Array): Remark[] {
  const remarks: Remark[] = [];
  for (let at = 0; at < words.length; at += WORDS_PER_REMARK) {
    remarks.push({ rule: words[at], args: [words[at + 1], words[at + 2], words[at + 3]] });
  }
  return remarks;
}
