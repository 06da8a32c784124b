import { BlockReader, interpolate, subsetOf } from './bptc';
import { type BlockDecoder, widen } from './texel-format';

/**
 * Subsets, and then the bits of: the partition, the rotation, the choice of indices, a colour, an alpha, the parity of
 * an endpoint and of a subset, an index and a second index.
 */
const MODES = [
  [3, 4, 0, 0, 4, 0, 1, 0, 3, 0],
  [2, 6, 0, 0, 6, 0, 0, 1, 3, 0],
  [3, 6, 0, 0, 5, 0, 0, 0, 2, 0],
  [2, 6, 0, 0, 7, 0, 1, 0, 2, 0],
  [1, 0, 2, 1, 5, 6, 0, 0, 2, 3],
  [1, 0, 2, 0, 7, 8, 0, 0, 2, 2],
  [1, 0, 0, 0, 7, 7, 1, 0, 4, 0],
  [2, 6, 0, 0, 5, 5, 1, 0, 2, 0],
];

const endpoints = new Uint8Array(6 * 4);
const weights = [new Uint8Array(16), new Uint8Array(16)];

export const bc7: BlockDecoder = (bytes, at, block) => {
  // The reserved mode.
  if (bytes[at] === 0) return void block.fill(0);
  const reader = new BlockReader(bytes, at);
  let mode = 0;
  while (!reader.take(1)) mode++;
  const [
    subsets,
    partitionBits,
    rotationBits,
    choiceBits,
    colourBits,
    alphaBits,
    ownParity,
    sharedParity,
    indexBits,
    secondBits,
  ] = MODES[mode];
  const partition = reader.take(partitionBits);
  const rotation = reader.take(rotationBits);
  const choice = reader.take(choiceBits);

  for (let channel = 0; channel < 4; channel++) {
    for (let end = 0; end < subsets * 2; end++)
      endpoints[end * 4 + channel] = reader.take(channel < 3 ? colourBits : alphaBits);
  }
  const parityBits = ownParity | sharedParity;
  for (let end = 0, parity = 0; end < subsets * 2; end++) {
    if (ownParity || end % 2 === 0) parity = reader.take(parityBits);
    for (let channel = 0; channel < 4; channel++) {
      const bits = channel < 3 ? colourBits : alphaBits;
      const value = (endpoints[end * 4 + channel] << parityBits) | parity;
      endpoints[end * 4 + channel] = bits ? widen(value, bits + parityBits) : 255;
    }
  }

  reader.takeWeights(weights[0], indexBits, subsets, partition);
  if (secondBits) reader.takeWeights(weights[1], secondBits, subsets, partition);
  for (let channel = 0; channel < 4; channel++) {
    const own = weights[channel < 3 || !secondBits ? choice : 1 - choice];
    const place = channel === rotation - 1 ? 3 : channel === 3 && rotation ? rotation - 1 : channel;
    for (let i = 0; i < 16; i++) {
      const first = subsetOf(subsets, partition, i) * 8 + channel;
      block[i * 4 + place] = interpolate(endpoints[first], endpoints[first + 4], own[i]);
    }
  }
};
