import { roundHalfToEven } from '../../semantics/values/floats';
import { srgbToLinear } from './srgb';
import { allocateTexels, COMPONENTS, sideAt, type Texels, type Texture } from './texture';

const LINEAR_OF_BYTE = Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

/** The linear value from which on each byte is no longer the nearest. */
const BYTE_ENDS = Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear((byte + 0.5) / 255));
/** So fine that at most one byte ends within a step. */
const STEPS = 4096;
const BYTE_OF_STEP = Uint8Array.from({ length: STEPS + 1 }, (_, step) =>
  BYTE_ENDS.findIndex((end) => end > step / STEPS),
);

/** It spares a power for each component. */
function srgbByteOf(linear: number): number {
  const byte = BYTE_OF_STEP[(linear * STEPS) | 0];
  return linear < BYTE_ENDS[byte] ? byte : byte + 1;
}

/** The texels of a side that one texel of the next level covers, with the share of each. An odd side has three. */
interface Cover {
  readonly first: number;
  readonly shares: readonly number[];
}

function coversOf(side: number): Cover[] {
  const half = sideAt(side, 1);
  const even = side === 1 ? [1] : [0.5, 0.5];
  return Array.from({ length: half }, (_, i) => ({
    first: 2 * i,
    shares: side === 1 || side % 2 === 0 ? even : [(half - i) / side, half / side, (i + 1) / side],
  }));
}

function levelAfter(texture: Texture, level: number, above: Texels): Texels {
  const { encoding, layers } = texture;
  const [width, height, depth] = [texture.width, texture.height, texture.depth].map((side) => sideAt(side, level));
  const [columns, rows, slices] = [width, height, depth].map(coversOf);
  const texels = allocateTexels(encoding, columns.length * rows.length * slices.length * layers);
  const isSrgb = encoding === 'srgb8';
  const round = encoding === 'float' ? Math.fround : roundHalfToEven;
  const encode = isSrgb ? srgbByteOf : round;
  let to = 0;
  const average = (layer: number, slice: Cover, row: Cover, column: Cover): void => {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let k = 0; k < slice.shares.length; k++) {
      for (let j = 0; j < row.shares.length; j++) {
        const start = ((layer * depth + slice.first + k) * height + row.first + j) * width + column.first;
        for (let i = 0; i < column.shares.length; i++) {
          const from = (start + i) * COMPONENTS;
          const share = slice.shares[k] * row.shares[j] * column.shares[i];
          red += share * (isSrgb ? LINEAR_OF_BYTE[above[from]] : above[from]);
          green += share * (isSrgb ? LINEAR_OF_BYTE[above[from + 1]] : above[from + 1]);
          blue += share * (isSrgb ? LINEAR_OF_BYTE[above[from + 2]] : above[from + 2]);
          alpha += share * above[from + 3];
        }
      }
    }
    texels[to++] = encode(red);
    texels[to++] = encode(green);
    texels[to++] = encode(blue);
    texels[to++] = round(alpha);
  };
  for (let layer = 0; layer < layers; layer++)
    for (const slice of slices)
      for (const row of rows) for (const column of columns) average(layer, slice, row, column);
  return texels;
}

/** Adds the levels that a texture lacks, down to one texel. Each is the one before it, box-filtered in linear light. */
export function withMipLevels(texture: Texture): Texture {
  const count = 32 - Math.clz32(Math.max(texture.width, texture.height, texture.depth));
  const levels = [...texture.levels];
  while (levels.length < count) levels.push(levelAfter(texture, levels.length - 1, levels.at(-1)!));
  return { ...texture, levels };
}
