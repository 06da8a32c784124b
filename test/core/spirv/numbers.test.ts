import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { NumberType } from '../../../src/core/spirv/definitions';
import { formatNumber, parseNumber } from '../../../src/core/spirv/text/numbers';

const TYPES = {
  i8: { kind: 'signed', width: 8 },
  u8: { kind: 'unsigned', width: 8 },
  i16: { kind: 'signed', width: 16 },
  i32: { kind: 'signed', width: 32 },
  u32: { kind: 'unsigned', width: 32 },
  i64: { kind: 'signed', width: 64 },
  u64: { kind: 'unsigned', width: 64 },
  f16: { kind: 'float', width: 16 },
  f32: { kind: 'float', width: 32 },
  f64: { kind: 'float', width: 64 },
  bf16: { kind: 'float', width: 16, encoding: 0 },
  e4m3: { kind: 'float', width: 8, encoding: 4214 },
  e5m2: { kind: 'float', width: 8, encoding: 4215 },
} satisfies Record<string, NumberType>;
type TypeName = keyof typeof TYPES;

const SEEDED = { seed: 1, numRuns: 2000 };
const parse = (text: string, type: TypeName) => parseNumber(text, TYPES[type]);
const format = (words: number[], type: TypeName) => formatNumber(words, 0, words.length, TYPES[type]) ?? 'no text';

describe('literals', () => {
  test.each<[TypeName, string, number[]]>([
    ['i8', '-128', [0xffffff80]],
    ['u8', '255', [255]],
    ['i64', '-9223372036854775808', [0, 0x80000000]],
    ['u64', '18446744073709551615', [0xffffffff, 0xffffffff]],
    ['f16', '0x1.ffcp+15', [0x7bff]],
    ['f16', '-0x0p+0', [0x8000]],
    ['f16', '0x1p-24', [1]],
    ['f32', '0.100000001', [0x3dcccccd]],
    ['f32', '1.00195312', [0x3f804000]],
    ['f32', '9.99999975e-05', [0x38d1b717]],
    ['f32', '1e+10', [0x501502f9]],
    ['f32', '-0', [0x80000000]],
    ['f32', '-0x1p+128', [0xff800000]],
    ['f32', '0x1.000002p+128', [0x7f800001]],
    ['f32', '0x1.8p-148', [3]],
    ['f64', '0.10000000000000001', [0x9999999a, 0x3fb99999]],
    ['f64', '0x1p-1074', [1, 0]],
    ['bf16', '0x1.02p+0', [0x3f81]],
    ['e4m3', '0x1.cp+8', [0x7e]],
    ['e5m2', '0x1p+16', [0x7c]],
  ])('%s %s reads and prints', (type, text, words) => {
    expect(parse(text, type)).toEqual(words);
    expect(format(words, type)).toBe(text);
  });

  test.each<[TypeName, string, number]>([
    ['i8', '0xff', 0xffffffff],
    ['i32', '010', 8],
    ['i32', '+0X1f', 31],
    ['f32', '.5', 0x3f000000],
    ['f32', '1e-46', 0],
    ['f32', '0x1.ffffffp0', 0x3fffffff],
    ['f32', '0x1p-99999999999', 0],
    ['f16', '0.3', 0x34cc],
    ['f16', '0.99999999', 0x3c00],
    ['f16', '6.1e-5', 0x03ff],
    ['f16', '5e-8', 0],
    ['f16', '65535.9', 0x7bff],
    ['e4m3', '448', 0x7e],
  ])('%s %s reads', (type, text, word) => {
    expect(parse(text, type)).toEqual([word]);
  });

  test.each<[TypeName, string[]]>([
    ['i8', ['128', '-129', '0x100', '-0x81']],
    ['u32', ['-1', '4294967296', '08', '1.0', '1e3', '0x', '']],
    ['u64', ['18446744073709551616']],
    ['f16', ['65536']],
    ['f32', ['3.5e38', 'inf', 'nan', '1f', '.', '1e', '0x10', '0x.p1']],
    ['f64', ['1e309']],
    ['e4m3', ['480', '0x1p9']],
  ])('%s refuses %j', (type, texts) => {
    expect(texts.filter((text) => parse(text, type))).toEqual([]);
  });

  test.each<TypeName>(['f16', 'bf16', 'e4m3', 'e5m2', 'u8'])('every %s survives printing', (type) => {
    const all = Array.from({ length: 2 ** TYPES[type].width }, (_, bits) => bits);
    expect(all.filter((bits) => parse(format([bits], type), type)?.[0] !== bits)).toEqual([]);
  });

  test.each<TypeName>(['i16', 'i32', 'u32', 'i64', 'u64', 'f32', 'f64'])(
    'random %s values survive printing',
    (type) => {
      const { width } = TYPES[type];
      fc.assert(
        fc.property(fc.bigInt(-(2n ** BigInt(width - 1)), 2n ** BigInt(width - 1) - 1n), (bits) => {
          const words = [...new Uint32Array(BigInt64Array.of(bits).buffer, 0, Math.ceil(width / 32))];
          expect(parse(format(words, type), type)).toEqual(words);
        }),
        SEEDED,
      );
    },
  );

  test('32-bit decimals round once, even a hair from a tie', () => {
    const [fractionBits, bias, largest] = [23, 127, 0x7f7fffff];
    const PLACES = 200n;
    /** The value of the bits, exactly, times 10^PLACES. */
    const scaled = (bits: number) => {
      const exponent = bits >>> fractionBits;
      const significand = (bits % 2 ** fractionBits) + (exponent ? 2 ** fractionBits : 0);
      return (BigInt(significand) * 10n ** PLACES) << BigInt(Math.max(exponent, 1) - bias - fractionBits);
    };
    fc.assert(
      fc.property(fc.integer({ min: 0, max: largest - 1 }), (bits) => {
        const tie = (scaled(bits) + scaled(bits + 1)) / 2n;
        const read = [tie - 1n, tie, tie + 1n].map((digits) => parse(`${digits}e-${PLACES}`, 'f32')?.[0]);
        expect(read).toEqual([bits, bits + (bits % 2), bits + 1]);
      }),
      SEEDED,
    );
  });
});
