import { decodeFloat } from '../../../core/semantics/values/floats';
import { BlockReader, interpolate, subsetOf } from './bptc';
import type { BlockDecoder } from './texel-format';

const WIDE = 'r0:0-9 g0:0-9 b0:0-9';

/** By mode, the bits of the endpoints as they follow it: `g2:0-3` is bits 0 to 3 of the third endpoint's green. */
const LAYOUTS: Readonly<Record<number, string>> = {
  0: `g2:4 b2:4 b3:4 ${WIDE} r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`,
  1: `g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5
      b2:0-3 r2:0-5 r3:0-5`,
  2: `${WIDE} r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`,
  6: `${WIDE} r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3`,
  10: `${WIDE} r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3`,
  14: `r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2
      r3:0-4 b3:3`,
  18: `r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5
      r3:0-5`,
  22: `r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4
      b3:2 r3:0-4 b3:3`,
  26: `r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4
      b3:2 r3:0-4 b3:3`,
  30: `r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5
      b2:0-3 r2:0-5 r3:0-5`,
  3: `${WIDE} r1:0-9 g1:0-9 b1:0-9`,
  7: `${WIDE} r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10`,
  11: `${WIDE} r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10`,
  15: `${WIDE} r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10`,
};

interface Mode {
  /** For each bit in turn, its component times 16 plus its place there. An endpoint has three components. */
  readonly places: readonly number[];
  readonly widths: readonly number[];
}

function parseLayout(layout: string): Mode {
  const places: number[] = [];
  const widths: number[] = [];
  for (const [, channel, end, first, last = first] of layout.matchAll(/(\w)(\d):(\d+)(?:-(\d+))?/g)) {
    const component = Number(end) * 3 + 'rgb'.indexOf(channel);
    const span = Number(last) - Number(first);
    for (let i = 0; i <= Math.abs(span); i++) places.push(component * 16 + Number(first) + i * Math.sign(span));
    widths[component] = (widths[component] ?? 0) + Math.abs(span) + 1;
  }
  return { places, widths };
}

const MODES = new Map(Object.entries(LAYOUTS).map(([mode, layout]) => [Number(mode), parseLayout(layout)]));
const endpoints = new Int32Array(4 * 3);
const weights = new Uint8Array(16);
let halves: Float32Array | undefined;

const extendSign = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);

/** Spreads a value over 16 bits. */
function unquantize(value: number, bits: number, isSigned: boolean): number {
  if (bits === 16 || value === 0) return value;
  if (!isSigned) return value === (1 << bits) - 1 ? 0xffff : ((value << 16) + 0x8000) >> bits;
  const magnitude = Math.abs(value);
  return Math.sign(value) * (magnitude >= (1 << (bits - 1)) - 1 ? 0x7fff : ((magnitude << 15) + 0x4000) >> (bits - 1));
}

function readEndpoints(reader: BlockReader, { places, widths }: Mode, isSigned: boolean): void {
  endpoints.fill(0);
  for (const place of places) endpoints[place >> 4] |= reader.take(1) << (place & 15);
  const bits = widths[0];
  // Backwards, since an endpoint that is narrower than the first is a difference from it.
  for (let i = widths.length - 1; i >= 0; i--) {
    const value =
      widths[i] < bits ? (endpoints[i % 3] + extendSign(endpoints[i], widths[i])) & ((1 << bits) - 1) : endpoints[i];
    endpoints[i] = unquantize(isSigned ? extendSign(value, bits) : value, bits, isSigned);
  }
}

export function bc6h(isSigned: boolean): BlockDecoder {
  return (bytes, at, block) => {
    halves ??= Float32Array.from({ length: 0x8000 }, (_, bits) => decodeFloat(BigInt(bits), 16));
    for (let i = 0; i < 64; i++) block[i] = i % 4 === 3 ? 1 : 0;
    const reader = new BlockReader(bytes, at);
    const mode = MODES.get(reader.take(bytes[at] & 2 ? 5 : 2));
    // A reserved mode is black.
    if (!mode) return;
    readEndpoints(reader, mode, isSigned);
    const subsets = mode.widths.length / 6;
    const partition = subsets === 2 ? reader.take(5) : 0;
    reader.takeWeights(weights, subsets === 2 ? 3 : 4, subsets, partition);
    for (let i = 0; i < 16; i++) {
      const first = subsetOf(subsets, partition, i) * 6;
      for (let channel = 0; channel < 3; channel++) {
        const value = interpolate(endpoints[first + channel], endpoints[first + 3 + channel], weights[i]);
        block[i * 4 + channel] = Math.sign(value) * halves[(Math.abs(value) * 31) >> (isSigned ? 5 : 6)];
      }
    }
  };
}
