// S3TC and RGTC, by the Khronos Data Format Specification.
import { bitsAt, type BlockDecoder, widen } from './texel-format';

/** The shift and width of R, G and B in an endpoint. */
const RGB565 = [
  [11, 5],
  [5, 6],
  [0, 5],
];
const palette = new Float64Array(8);

function decodeColours(bytes: Uint8Array, at: number, block: Float32Array, hasThree: boolean): void {
  for (let channel = 0; channel < 3; channel++) {
    const [shift, bits] = RGB565[channel];
    const first = (palette[0] = widen(bitsAt(bytes, at, shift, bits), bits));
    const second = (palette[1] = widen(bitsAt(bytes, at + 2, shift, bits), bits));
    palette[2] = Math.round(hasThree ? (first + second) / 2 : (2 * first + second) / 3);
    palette[3] = hasThree ? 0 : Math.round((first + 2 * second) / 3);
    for (let i = 0; i < 16; i++) block[i * 4 + channel] = palette[bitsAt(bytes, at + 4, i * 2, 2)];
  }
}

/** One channel between two endpoints: from 0 to 255, or signed from -1 to 1. */
function decodeRamp(bytes: Uint8Array, at: number, block: Float32Array, channel: number, isSigned: boolean): void {
  const endpoint = (byte: number): number => (isSigned ? (byte << 24) >> 24 : byte);
  const steps = endpoint(bytes[at]) > endpoint(bytes[at + 1]) ? 7 : 5;
  palette[0] = Math.max(endpoint(bytes[at]), -127);
  palette[1] = Math.max(endpoint(bytes[at + 1]), -127);
  palette[6] = isSigned ? -127 : 0;
  palette[7] = isSigned ? 127 : 255;
  for (let step = 1; step < steps; step++)
    palette[step + 1] = ((steps - step) * palette[0] + step * palette[1]) / steps;
  for (let i = 0; i < 16; i++) {
    const value = palette[bitsAt(bytes, at + 2, i * 3, 3)];
    block[i * 4 + channel] = isSigned ? value / 127 : Math.round(value);
  }
}

export function bc1(hasAlpha: boolean): BlockDecoder {
  return (bytes, at, block) => {
    const hasThree = bitsAt(bytes, at, 0, 16) <= bitsAt(bytes, at, 16, 16);
    decodeColours(bytes, at, block, hasThree);
    for (let i = 0; i < 16; i++) {
      block[i * 4 + 3] = hasAlpha && hasThree && bitsAt(bytes, at + 4, i * 2, 2) === 3 ? 0 : 255;
    }
  };
}

export const bc2: BlockDecoder = (bytes, at, block) => {
  decodeColours(bytes, at + 8, block, false);
  for (let i = 0; i < 16; i++) block[i * 4 + 3] = widen(bitsAt(bytes, at, i * 4, 4), 4);
};

export const bc3: BlockDecoder = (bytes, at, block) => {
  decodeColours(bytes, at + 8, block, false);
  decodeRamp(bytes, at, block, 3, false);
};

/** BC4 has one channel, and BC5 two. */
export function rgtc(channels: 1 | 2, isSigned: boolean): BlockDecoder {
  return (bytes, at, block) => {
    for (let channel = 0; channel < channels; channel++) decodeRamp(bytes, at + channel * 8, block, channel, isSigned);
    for (let i = 0; i < 16; i++) block[i * 4 + 3] = isSigned ? 1 : 255;
  };
}
