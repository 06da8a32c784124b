import { describe, expect, it } from 'vitest';
import { glslOperation } from '../../../../src/core/semantics/constants/evaluator';
import { decodeFloat, encodeFloat, exponentOf, smallestNormal } from '../../../../src/core/semantics/values/floats';
import { Glsl } from '../../../../src/core/spirv/generated/enums';
import { FLOATS, int, struct } from '../constants/driver/types';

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

describe.each(FLOATS)('where the CPU driver is no judge, for $name', (type) => {
  const typed = (x: number) => ({ type, value: encodeFloat(x, type.width) });
  const bits = (x: number) => typed(x).value;

  it.each([
    ['Min', [0, -0], -0],
    ['Min', [-0, 0], -0],
    ['Min', [0, 0], 0],
    ['Max', [0, -0], 0],
    ['Max', [-0, 0], 0],
    ['Max', [-0, -0], -0],
    ['Clamp', [-0, 0, 1], 0],
    ['Clamp', [0, -1, -0], -0],
    ['Clamp', [-0, -0, 0], -0],
    ['Clamp', [0, -0, 0], 0],
  ] as const)('-0 is less than +0 in %s of %o', (name, operands, result) => {
    for (const instruction of [Glsl[`F${name}`], Glsl[`N${name}`]]) {
      expect(glslOperation(instruction)!.compute(type, operands.map(typed), [])).toBe(bits(result));
    }
  });

  it('modf keeps the sign of -0', () => {
    expect(glslOperation(Glsl.ModfStruct)!.compute(struct([type, type]), [typed(-0)], [])).toEqual([-0, -0].map(bits));
  });

  it('frexp normalizes a denormal', () => {
    const least = smallestNormal(type.width);
    const parts = glslOperation(Glsl.FrexpStruct)!.compute(struct([type, int(32)]), [typed(least * 0.375)], []);
    expect(parts).toEqual([bits(0.75), BigInt.asUintN(32, BigInt(exponentOf(least) - 1))]);
  });

  it('ldexp rounds a denormal once', () => {
    const operands = [
      { type, value: 11n },
      { type: int(32), value: BigInt.asUintN(32, -3n) },
    ];
    expect(glslOperation(Glsl.Ldexp)!.compute(type, operands, [])).toBe(1n);
  });
});
