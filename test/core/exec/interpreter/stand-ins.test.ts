import { expect, test } from 'vitest';
import { run } from '../../../../src/core';
import { given, kernel, verdictOf } from '../support';

const glsl = (call: string) => `%r = OpExtInst %float %glsl ${call}`;
const storing = (code: string) => `${code}  OpStore %fout %r  OpReturn`;
const ZERO = '%zero = OpCompositeConstruct %v2 %x %y';
const MATRIX = { globals: '%m2 = OpTypeMatrix %v2 2' };

test.for<[code: string, x: number | string, y: number, result: number | string, message?: string]>([
  [glsl('Sqrt %x'), -1, 0, 'NaN', 'sqrt(-1) is undefined, and taken as NaN'],
  [glsl('Sqrt %x'), 4, 0, 2],
  [glsl('Sqrt %x'), 'NaN', 0, 'NaN'],
  [glsl('InverseSqrt %x'), -1, 0, 'NaN', 'inversesqrt(-1)'],
  [glsl('InverseSqrt %x'), 0, 0, 'Infinity', 'inversesqrt(0)'],
  [glsl('Log %x'), -1, 0, 'NaN', 'log(-1)'],
  [glsl('Log2 %x'), 0, 0, '-Infinity', 'log2(0)'],
  [glsl('Pow %x %y'), -2, 2, 'NaN', 'pow(-2, 2)'],
  [glsl('Pow %x %y'), 0, 0, 'NaN', 'pow(0, 0)'],
  [glsl('Pow %x %y'), 0, -1, 'Infinity', 'pow(0, -1)'],
  [glsl('Pow %x %y'), 'NaN', 2, 'NaN'],
  [glsl('Asin %x'), 1.5, 0, 'NaN', 'asin(1.5)'],
  [glsl('Acos %x'), -1.5, 0, 'NaN', 'acos(-1.5)'],
  [glsl('Acosh %x'), 0.5, 0, 'NaN', 'acosh(0.5)'],
  [glsl('Atanh %x'), 2, 0, 'NaN', 'atanh(2)'],
  [glsl('Atanh %x'), -1, 0, '-Infinity', 'atanh(-1)'],
  [glsl('Atan2 %x %y'), 0, 0, 'NaN', 'atan2(0, 0)'],
  [glsl('FMax %x %y'), 'NaN', 0, 'NaN', 'max(NaN, 0) is left to the device'],
  [glsl('NMax %x %y'), 'NaN', 0, 0],
  [glsl('FClamp %x %f0 %f1'), 'NaN', 0, 'NaN', 'clamp(NaN, 0, 1)'],
  [glsl('SmoothStep %x %x %y'), 1, 1, 'NaN', 'smoothstep(1, 1, 1)'],
  [glsl('SmoothStep %f4 %f0 %x'), 1, 0, 0.84375, 'smoothstep(4, 0, 1)'],
  ['%r = OpFMod %float %x %y', 1, 0, 'NaN', 'mod(1, 0)'],
  ['%r = OpFRem %float %x %y', 1, 0, 'NaN', 'rem(1, 0)'],
  ['%r = OpFDiv %float %x %y', 0, 0, 'NaN'],
  [`${ZERO}  %v = OpExtInst %v2 %glsl Normalize %zero  %r = OpCompositeExtract %float %v 1`, 0, 0, 'NaN', 'normalize('],
  [
    `${ZERO}  %flat = OpCompositeConstruct %m2 %zero %zero  %v = OpExtInst %m2 %glsl MatrixInverse %flat
     %r = OpCompositeExtract %float %v 0 0`,
    1,
    0,
    'NaN',
    'inverse(',
  ],
])('%s of %s and %s is %s', ([code, x, y, result, message]) => {
  const { outputs, findings } = run(kernel({ ...MATRIX, main: storing(code) }), given(x, y));
  expect(outputs.map(({ value }) => value)).toEqual([result]);
  expect(findings).toMatchObject(
    message ? [{ kind: 'undefined-result', message: expect.stringContaining(message) as string }] : [],
  );
});

test('a verdict rests on no stand-in', () => {
  const below = '%size = OpExtInst %float %glsl FAbs %x  %below = OpFSub %float %minus %size';
  const parts = { globals: '%minus = OpConstant %float -1  %nan = OpConstant %float 0x1.8p+128' };
  const alsoStoring = (value: string) => `${below}  OpStore %out %m  ${storing(value)}`;
  const [root, one, nan] = [glsl('Sqrt %below'), '%r = OpCopyObject %float %f1', '%r = OpCopyObject %float %nan'];
  const verdictFrom = (a: string, b: string) => verdictOf(alsoStoring(a), alsoStoring(b), parts).verdict;
  expect(verdictFrom(root, one)).not.toBe('differs');
  expect(verdictFrom(one, root)).toBe('differs');
  expect(verdictFrom(nan, root)).not.toBe('same');
});
