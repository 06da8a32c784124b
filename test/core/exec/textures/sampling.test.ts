import { describe, expect, test } from 'vitest';
import type { ImageType } from '../../../../src/core/exec/textures/image-type';
import { TEXEL } from '../../../../src/core/exec/textures/image-view';
import { withMipLevels } from '../../../../src/core/exec/textures/mip-levels';
import { SampledImage } from '../../../../src/core/exec/textures/sampled-image';
import { ADDRESS_MODES } from '../../../../src/core/exec/textures/sampler';
import { linearToSrgb, srgbToLinear } from '../../../../src/core/exec/textures/srgb';
import type { Encoding, Texture } from '../../../../src/core/exec/textures/texture';
import { mipped, NEAREST, noise, samplerWith } from './support';

const typeOf = (dimension: Texture['dimension'], isArrayed = false): ImageType => ({
  dimension,
  isArrayed,
  numbers: 'float',
  format: 'Unknown',
});

/** Each number fills a texel. */
function grey(values: number[], encoding: Encoding = 'float', size = [values.length]) {
  const texture = noise('2d', size, encoding);
  texture.levels[0].set(values.flatMap((value) => [value, value, value, value]));
  return texture;
}

describe('mip levels', () => {
  const levelsOf = (texture: Texture) =>
    withMipLevels(texture)
      .levels.slice(1)
      .map((texels) => [...texels]);
  const reds = (texture: Texture) => levelsOf(texture).map((level) => level.filter((_, i) => i % 4 === 0));

  test('give each texel of an odd side its share', () => {
    expect(reds(grey([10, 0, 5, 0, 20]))).toEqual([[5, 9], [7]]);
  });

  test('average sRGB in linear light, and alpha as it is', () => {
    expect(levelsOf(grey([0, 254], 'srgb8'))).toEqual([[187, 187, 187, 127]]);
  });

  test('give each pair of sRGB bytes the nearest byte', () => {
    const pairs = Array.from({ length: 1024 }, (_, i) => [i & 255, (i * (i >> 8)) & 255]);
    const means = pairs.map(([a, b]) => 255 * linearToSrgb((srgbToLinear(a / 255) + srgbToLinear(b / 255)) / 2));
    const errors = reds(grey(pairs.flat(), 'srgb8'))[0].map((byte, i) => Math.abs(byte - means[i]));
    expect(Math.max(...errors)).toBeLessThan(0.5001);
  });

  test('round bytes to nearest, and keep layers apart', () => {
    expect(reds(grey([1, 2, 2, 2, 9, 8, 8, 8], 'unorm8', [2, 2, 2]))).toEqual([[2, 8]]);
  });

  test('halve the depth, and lie in shared memory', () => {
    const { levels } = mipped('3d', [2, 1, 5]);
    expect(levels.map(({ length }) => length / 4)).toEqual([10, 2, 1]);
    expect(levels.every(({ buffer }) => buffer instanceof SharedArrayBuffer)).toBe(true);
  });
});

describe('sampling', () => {
  const WILD = [NaN, Infinity, -Infinity, 3e38, -3e38, 2 ** 31, -0, 1e-40, 0.5];

  test('ends within the texture for any operands, under any type', () => {
    const textures = [mipped('2d', [5, 3]), mipped('3d', [2, 3, 4], 'unorm8'), mipped('cube', [2, 2, 12])];
    const types = (['1d', '2d', '3d', 'cube'] as const).flatMap((name) => [typeOf(name), typeOf(name, name !== '3d')]);
    const samplers = [
      ...ADDRESS_MODES.map((mode) => samplerWith({}, mode)),
      samplerWith({ ...NEAREST, unnormalized: true }),
    ];
    const strays = new Set<number>();
    const check = () => TEXEL.forEach((value) => (value >= 0 && value <= 1) || strays.add(value));
    for (const image of textures.flatMap((texture) =>
      types.flatMap((type) => samplers.map((sampler) => new SampledImage(texture, type, sampler))),
    )) {
      for (const a of WILD) {
        for (const b of WILD) {
          image.sample(a, b, a, b, image.lod(image.gradientLod(a, b, a, b, a, b, a, a, b), a, b), a, b, 2 ** 31 - 1);
          check();
          image.gather(b, a, a, a, b, 2 ** 31 - 1, -(2 ** 31));
          check();
        }
      }
    }
    expect([...strays]).toEqual([]);
  });

  const redAt = (image: SampledImage, s: number, lod = 0) => (image.sample(s, 0.5, 0, 0, lod), TEXEL[0]);

  test('keeps the phase of a huge coordinate, and takes NaN for 0', () => {
    const at = (mode: 'repeat' | 'mirror' | 'clamp', s: number) =>
      redAt(new SampledImage(grey([1, 2, 3, 4]), typeOf('2d'), samplerWith(NEAREST, mode)), s);
    expect([
      at('repeat', 2 ** 20 + 0.5),
      at('mirror', -(2 ** 20) - 1.125),
      at('clamp', Infinity),
      at('clamp', NaN),
    ]).toEqual([3, 4, 4, 1]);
  });

  test('does not read a texel without weight', () => {
    expect(redAt(new SampledImage(grey([7, Infinity]), typeOf('2d')), 0.25)).toBe(7);
  });

  test("takes MinLod, and keeps within the sampler's limits", () => {
    const image = new SampledImage(noise('2d', [4]), typeOf('2d'), samplerWith({ minLod: 1, maxLod: 3 }));
    expect([image.lod(0), image.lod(0, 0, 2), image.lod(0, 0, 9), image.lod(NaN), image.lod(-14, 99)]).toEqual([
      1, 2, 3, 1, 2,
    ]);
  });

  test('clamps the reference for a normalized depth alone', () => {
    const passes = (texture: Texture) => (
      new SampledImage(texture, typeOf('2d')).sampleDref(0, 0, 0, 0, 1.5, 0),
      TEXEL[0]
    );
    expect([passes(grey([255], 'unorm8')), passes(grey([1]))]).toEqual([1, 0]);
  });
});
