import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/base/errors';
import { decodeTexture } from '../../../src/main/images/decode';
import { encodePicture, pictureFormatOf } from '../../../src/main/images/encode';
import { dds, fixture, ktx2, png } from './files';

const texelsOf = async (file: Uint8Array, srgb?: boolean) => [...(await decodeTexture(file, { srgb })).levels[0]];
const levelsOf = async (file: Uint8Array) => (await decodeTexture(file)).levels.map((level) => [...level]);
const reds = (...values: number[]) => values.flatMap((red) => [red, 0, 0, 255]);
const painted = (width: number, height: number, colour: (x: number, y: number) => number[]) =>
  Array.from({ length: width * height }, (_, at) => colour(at % width, Math.floor(at / width))).flat();
const [R8, RGBA8, RGBA8_SRGB] = [9, 37, 43];

describe('PNG', () => {
  it('reads palettes, greys and interlacing, and keeps the colour under a transparent texel', async () => {
    const palette = png([2, 1, 1, 3], [0, 0x40], { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [9] });
    expect(await texelsOf(palette)).toEqual([1, 2, 3, 9, 4, 5, 6, 255]);
    const grey = png([2, 1, 2, 0, 1], [0, 0x40, 0, 0x80], { tRNS: [0, 1] });
    expect(await texelsOf(grey)).toEqual([85, 85, 85, 0, 170, 170, 170, 255]);
    expect(await texelsOf(Buffer.concat([grey, Buffer.from('trailer')]))).toEqual(await texelsOf(grey));
  });

  it('is UNORM unless it is said to be sRGB, which also decides its mip levels', async () => {
    const file = png([2, 1, 8, 0], [0, 0, 255]);
    const [plain, srgb] = [await decodeTexture(file), await decodeTexture(file, { srgb: true })];
    expect([plain.encoding, plain.levels[1][0], srgb.encoding, srgb.levels[1][0]]).toEqual([
      'unorm8',
      128,
      'srgb8',
      188,
    ]);
    expect(plain.levels[0].buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  it('keeps 16 bits', async () => {
    const file = png([1, 1, 16, 4], [0, 0x80, 1, 0, 3]);
    expect(await texelsOf(file)).toEqual([0x8001, 0x8001, 0x8001, 3].map((value) => Math.fround(value / 0xffff)));
    expect((await texelsOf(file, true))[0]).toBeCloseTo(0.214, 3);
  });
});

it.each([
  ['progressive.jpg', 3, 'unorm8'],
  ['grey.jpg', 3, 'unorm8'],
  ['uastc.ktx2', 24, 'unorm8'],
  ['etc1s.ktx2', 40, 'srgb8'],
])('reads the ramp in %s', async (name, tolerance, encoding) => {
  const ramp = painted(16, 12, (x, y) =>
    name === 'grey.jpg' ? [x * 12, x * 12, x * 12, 255] : [x * 12, y * 16, 100, 255],
  );
  const texture = await decodeTexture(fixture(name));
  expect(texture).toMatchObject({ width: 16, height: 12, encoding });
  expect(Math.max(...ramp.map((value, at) => Math.abs(value - texture.levels[0][at])))).toBeLessThanOrEqual(tolerance);
});

it.each([
  ['piz-half.exr', (value: number) => [value, value + 100, value + 200, 1]],
  ['layer-mixed.exr', (value: number) => [value, value + 100, value + 200, value + 300]],
  ['depth.exr', (value: number) => [value, 0, 0, 1]],
  ['tiled.exr', (value: number) => [value, 0, 0, 1]],
])('reads %s', async (name, texel) => {
  expect(await texelsOf(fixture(name))).toEqual(painted(20, 35, (x, y) => texel(x / 4 + y * 2 - 1)));
});

describe('KTX2', () => {
  it('keeps its shape and its levels', async () => {
    const volume = ktx2(R8, { pixelWidth: 1, pixelHeight: 2, pixelDepth: 2 }, [1, 2, 3, 4], [5]);
    expect(await levelsOf(volume)).toEqual([reds(1, 2, 3, 4), reds(5)]);
    const cubes = ktx2(R8, { pixelWidth: 1, pixelHeight: 1, faceCount: 6, layerCount: 2 }, new Uint8Array(12));
    expect(await decodeTexture(cubes)).toMatchObject({ dimension: 'cube', layers: 12 });
    expect(await levelsOf(ktx2(R8, { pixelWidth: 2 }, [2, 4]))).toEqual([reds(2, 4)]);
    expect(await levelsOf(ktx2(R8, { pixelWidth: 2, levelCount: 0 }, [2, 4]))).toEqual([reds(2, 4), reds(3)]);
  });

  it('expands zlib and Zstandard', async () => {
    const fourSevens = Buffer.from('28b52ffd200423000007', 'hex');
    for (const [scheme, bytes] of [
      [2, fourSevens],
      [3, deflateSync('\x07\x07\x07\x07')],
    ] as const) {
      expect(await texelsOf(ktx2(R8, { pixelWidth: 4, supercompressionScheme: scheme }, bytes))).toEqual(
        reds(7, 7, 7, 7),
      );
    }
  });

  it('applies its swizzle, under which alpha stays linear', async () => {
    const swizzled = (format: number, KTXswizzle: string) =>
      ktx2(format, { pixelWidth: 1, keyValue: { KTXswizzle } }, [255, 2, 3, 51]);
    expect(await texelsOf(swizzled(RGBA8, 'b0a1'))).toEqual([3, 0, 51, 255]);
    expect(await texelsOf(swizzled(RGBA8_SRGB, 'a01r'))).toEqual([Math.fround(0.2), 0, 1, 1]);
  });
});

describe('DDS', () => {
  it('reads masks, cubes and volumes from the legacy header', async () => {
    const masked = { 80: 0x40, 88: 24, 92: 0xff0000, 96: 0xff00, 100: 0xff };
    expect(await texelsOf(dds(masked, [1, 2, 3]))).toEqual([3, 2, 1, 255]);
    const grey = { 80: 0x20000, 88: 8, 92: 0xff };
    expect(await texelsOf(dds({ ...grey, 24: 2, 112: 0x200000 }, [1, 2]))).toEqual([1, 1, 1, 255, 2, 2, 2, 255]);
    expect(await decodeTexture(dds({ ...grey, 112: 0xfe00 }, [1, 2, 3, 4, 5, 6]))).toMatchObject({
      dimension: 'cube',
      layers: 6,
    });
    expect(await texelsOf(dds({ 84: 'DXT1' }, [0, 0xf8, 0, 0, 0, 0, 0, 0]))).toEqual(reds(255));
  });

  it('sorts the levels of an array', async () => {
    const file = dds({ 16: 2, 28: 2, 84: 'DX10', 128: 61, 132: 3, 140: 2 }, [1, 2, 3, 4, 5, 6]);
    expect(await levelsOf(file)).toEqual([reds(1, 2, 4, 5), reds(3, 6)]);
  });

  it('takes each DXGI format for the VkFormat that it is', async () => {
    // prettier-ignore
    const same = {
      2: 109, 8: 105, 10: 97, 14: 96, 18: 102, 20: 130, 24: 64, 26: 122, 29: 43, 32: 42, 34: 83, 38: 82, 40: 126, 43: 99, 45: 125,
      52: 21, 55: 124, 59: 75, 64: 14, 67: 123, 72: 134, 74: 135, 78: 138, 81: 140, 83: 141, 85: 4, 86: 8, 87: 44, 91: 50, 95: 143,
      96: 144, 99: 146,
    };
    const bytes = Array.from({ length: 16 }, (_, at) => 200 + at * 37);
    for (const [dxgi, vulkan] of Object.entries(same)) {
      const ours = await decodeTexture(dds({ 84: 'DX10', 128: Number(dxgi), 132: 3 }, bytes));
      const files = [1, 2, 4, 8, 12, 16].map((size) =>
        ktx2(vulkan, { pixelWidth: 1, pixelHeight: 1 }, bytes.slice(0, size)),
      );
      expect(ours, dxgi).toEqual(await Promise.any(files.map((file) => decodeTexture(file))));
    }
  });
});

describe('bad files', () => {
  const patched = (name: string, after: string, skip: number, bytes: number[]) => {
    const file = fixture(name);
    file.set(bytes, file.indexOf(after, 0, 'latin1') + skip);
    return file;
  };

  it.each([
    ['text', Buffer.from('hello'), 'not a PNG, JPEG, EXR, KTX2 or DDS image'],
    ['a wide PNG', png([40_000, 1, 8, 0], []), '40000×1 texels, and the limit is 32768 a side'],
    ['a large PNG', png([20_000, 20_000, 16, 0], []), 'MB decoded, and the limit is 2048 MB'],
    ['a large JPEG', patched('grey.jpg', '\xff\xc0', 5, [255, 255]), 'the limit is 32768'],
    ['a large EXR', patched('depth.exr', 'dataWindow', 29, [0, 0, 1]), 'the limit is 32768'],
    ['a large KTX2', ktx2(R8, { pixelWidth: 4096, pixelHeight: 4096, layerCount: 99 }, [0]), 'the limit is 2048 MB'],
    ['a large DDS', dds({ 12: 30_000, 16: 30_000, 84: 'DXT1' }), 'the limit is 2048 MB'],
    ['surplus rows', png([1, 1, 8, 0, 1], Array<number>(9999).fill(0)), 'larger than its header says'],
    ['missing rows', png([1, 2, 8, 0], [0, 0]), 'fewer rows than its header says'],
    ['a damaged stream', patched('depth.exr', '\x78\x5e', 9, [1, 2, 3]), 'the EXR file is damaged'],
    ['damaged Zstandard', ktx2(R8, { pixelWidth: 4, supercompressionScheme: 2 }, [1, 2]), 'Zstandard data'],
    ['too many levels', ktx2(R8, { pixelWidth: 1 }, [0], [0]), 'cannot have 2 mip levels'],
    ['ASTC', ktx2(157, { pixelWidth: 1 }, [0]), 'in ASTC cannot be read'],
    ['what the library misreads', fixture('piz-mixed.exr'), 'both halves and floats'],
  ])('refuses %s', async (_, file, message) => {
    const error = await decodeTexture(file).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect((error as Error).message).toContain(message);
  });

  it('says that a file is cut short, wherever it ends', async () => {
    const made = [png([1, 1, 8, 0], [0, 0]), dds({ 84: 'DXT5' }, Array<number>(16).fill(0))];
    for (const file of [...made, ...['progressive.jpg', 'piz-half.exr', 'uastc.ktx2'].map(fixture)]) {
      for (let end = file.length - 1; end > 12; end -= 13) {
        await expect(decodeTexture(file.subarray(0, end))).rejects.toThrow('cut short');
      }
    }
  });
});

it('writes pictures that read back', async () => {
  const picture = { width: 1, height: 2, pixels: Float32Array.of(0.1, 0.5, 1, 1, NaN, Infinity, -1, 0.25) };
  const encoded = (name: string) => encodePicture(picture, pictureFormatOf(name));
  expect(await texelsOf(await encoded('a.PNG'))).toEqual([26, 128, 255, 255, 0, 255, 0, 64]);
  expect(await texelsOf(await encoded('a.exr'))).toEqual([...picture.pixels]);
  expect(new Float32Array((await encoded('a.raw')).buffer)).toEqual(picture.pixels);
  expect(() => pictureFormatOf('a.gif')).toThrow('ends in .png, .exr or .raw');
});
