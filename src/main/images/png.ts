import { PNG } from 'pngjs';
import { srgbToLinear } from '../../core/exec/textures/srgb';
import { inflateAtMost, need } from './bytes';
import { allocateLevel, checkShape, flatShape, type Decoded } from './texels/shape';

const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];
/** Where each pass starts and how it steps: x, y, then their steps. */
const ADAM7 = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'].map((pass) => Array.from(pass, Number));

function chunksOf(file: Buffer): { type: string; data: Buffer; end: number }[] {
  const chunks = [];
  for (let at = 8, type = ''; type !== 'IEND';) {
    need(file, at + 12);
    const end = at + 12 + file.readUInt32BE(at);
    need(file, end);
    type = file.toString('latin1', at + 4, at + 8);
    if ((type === 'IHDR') !== (at === 8)) throw new Error('it does not have one header, at its start');
    chunks.push({ type, data: file.subarray(at + 8, end - 4), end });
    at = end;
  }
  return chunks;
}

/** The size of all rows, each with the byte that names its filter. */
function inflatedSize(header: Buffer): number {
  const bits = header[8] * CHANNELS_BY_COLOUR_TYPE[header[9]];
  if (!bits) throw new Error('its header has an unknown colour type');
  let size = 0;
  for (const [x, y, across, down] of header[12] ? ADAM7 : [[0, 0, 1, 1]]) {
    const columns = Math.ceil((header.readUInt32BE(0) - x) / across);
    if (columns > 0) size += (1 + Math.ceil((columns * bits) / 8)) * Math.ceil((header.readUInt32BE(4) - y) / down);
  }
  return size;
}

export function decodePng(file: Buffer, srgb: boolean | undefined): Decoded {
  const chunks = chunksOf(file);
  const header = chunks[0].data;
  const isDeep = header[8] === 16;
  const shape = checkShape(flatShape(header.readUInt32BE(0), header.readUInt32BE(4), isDeep ? 'float' : 'unorm8'));

  // pngjs neither bounds an interlaced stream, nor notices a short one.
  const size = inflatedSize(header);
  const stream = Buffer.concat(chunks.filter(({ type }) => type === 'IDAT').map(({ data }) => data));
  if (inflateAtMost(stream, size).length < size) throw new Error('it has fewer rows than its header says');

  const png = PNG.sync.read(file.subarray(0, chunks.at(-1)!.end), { skipRescale: isDeep });
  const texels = allocateLevel(shape, 0);
  texels.set(png.data);

  // pngjs blackens the colour that stands for transparency, and a shader reads that colour too.
  const key = (png as { transColor?: number[] }).transColor;
  if (key) {
    const scale = isDeep ? 1 : 255 / (2 ** header[8] - 1);
    const colour = [0, 1, 2].map((channel) => key[channel % key.length] * scale);
    for (let at = 0; at < texels.length; at += 4) if (texels[at + 3] === 0) texels.set(colour, at);
  }
  if (isDeep) {
    for (let at = 0; at < texels.length; at++) {
      texels[at] = srgb && at % 4 < 3 ? srgbToLinear(texels[at] / 0xffff) : texels[at] / 0xffff;
    }
  }
  return { shape, levels: [texels] };
}

/** As a UNORM target stores them: clamped, and NaN as 0. */
export function encodePng(width: number, height: number, pixels: Float32Array): Uint8Array {
  const png = new PNG({ width, height });
  const bytes = new Uint8ClampedArray(png.data.buffer, png.data.byteOffset, pixels.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = pixels[at] * 255;
  return PNG.sync.write(png);
}
