import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import { createDefaultContainer, type KTX2Container, write } from 'ktx-parse';

/** Written by OpenEXR 3.1, libjpeg-turbo and basisu 1.16. */
export const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** The header is the width, height, bit depth, colour type and interlacing. Each row starts with its filter. */
export function png([width, height, depth, type, interlace = 0]: number[], rows: number[], chunks = {}) {
  const words = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const IHDR = [...words(width), ...words(height), depth, type, 0, 0, interlace];
  const all = Object.entries({ IHDR, ...chunks, IDAT: deflateSync(Buffer.from(rows)), IEND: [] });
  const parts = all.flatMap(([name, data]) => {
    const body = Buffer.from([...Buffer.from(name), ...data]);
    return [words(data.length), body, words(crc32(body))];
  });
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...parts]);
}

export function ktx2(vkFormat: number, fields: Partial<KTX2Container>, ...levels: ArrayLike<number>[]) {
  const container = createDefaultContainer();
  const file = write({
    ...container,
    vkFormat: vkFormat as KTX2Container['vkFormat'],
    levelCount: levels.length,
    levels: levels.map((bytes) => ({ levelData: Uint8Array.from(bytes), uncompressedByteLength: bytes.length })),
    ...fields,
    // Otherwise ktx-parse aligns the levels, and never ends if their sizes are wrong.
    supercompressionScheme: 2,
  });
  file[44] = fields.supercompressionScheme ?? 0;
  return file;
}

/** Takes the header's words by their offsets. */
export function dds(fields: Record<number, number | string>, bytes: number[] = []) {
  const header = Buffer.alloc(fields[84] === 'DX10' ? 148 : 128);
  for (const [at, value] of Object.entries<number | string>({ 0: 'DDS ', 4: 124, 12: 1, 16: 1, 80: 4, ...fields })) {
    if (typeof value === 'string') header.write(value, Number(at));
    else header.writeUInt32LE(value, Number(at));
  }
  return Buffer.concat([header, Buffer.from(bytes)]);
}
