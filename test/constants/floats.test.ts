import { describe, expect, it } from 'vitest';
import { decodeFloat, encodeFloat, exponentOf } from '../../src/core/constants/floats';

describe('16-bit floats', () => {
  const half = (bits: number) => decodeFloat(BigInt(bits), 16);

  it('have the values of IEEE 754', () => {
    expect([0x0001, 0x0400, 0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x8000].map(half)).toEqual([
      2 ** -24,
      2 ** -14,
      1,
      65504,
      Infinity,
      NaN,
      -0,
    ]);
  });

  it('round to the nearest of every two neighbours, and to the even one at a tie', () => {
    const wrong = [];
    for (let low = 0; low < 0x7c00; low++) {
      const middle = (half(low) + Math.min(half(low + 1), 2 ** 16)) / 2;
      const got = [half(low), middle * (1 - 2 ** -50), middle, middle * (1 + 2 ** -50), -middle].map((x) =>
        Number(encodeFloat(x, 16)),
      );
      const even = low + (low % 2);
      if (got.join() !== [low, low, even, low + 1, even | 0x8000].join()) wrong.push(low);
    }
    expect(wrong).toEqual([]);
  });
});

it('finds the exponent of any double', () => {
  expect([1, 1.99, -2, 2 ** -1074, Number.MAX_VALUE].map(exponentOf)).toEqual([0, 0, 1, -1074, 1023]);
});
