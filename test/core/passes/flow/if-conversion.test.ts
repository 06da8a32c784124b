import { expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { BUFFER, ifElse, UNKNOWNS } from '../../../support/snippets';

function run(selection: string, phi: string, parts: Partial<ShaderParts> = {}, env?: string) {
  return optimized(
    '--if-conversion',
    shader({ ...parts, main: `${UNKNOWNS} ${selection}\n%x = OpPhi ${phi}\nOpReturn` }),
    { env },
  );
}

it('runs both short arms and selects, whatever the order of the phi', () => {
  const { block, count } = run(ifElse('%c', '%sum = OpIAdd %int %n %n'), '%int %int_2 %else %sum %then');
  expect(block('%join')[0]).toMatch(/= OpSelect %int %c %sum %int_2$/);
  expect(block('%entry')).toContain('%sum = OpIAdd %int %n %n');
  expect(count('OpSelectionMerge')).toBe(0);
});

it('selects between earlier values and keeps a branch that has an effect', () => {
  const { count } = run(ifElse('%c', 'OpStore %out_int %n'), '%int %n %then %int_2 %else');
  expect([count('OpSelect'), count('OpPhi'), count('OpSelectionMerge')]).toEqual([1, 0, 1]);
});

it.each([
  ['a division by an unknown', '%v = OpSDiv %int %int_1 %n'],
  ['a division by minus one', '%v = OpSDiv %int %n %minus_one'],
  ['a buffer load', '%p = OpAccessChain %storage_int %buffer %int_0 %n\n%v = OpLoad %int %p'],
  ['a derivative', '%slope = OpDPdx %float %float_1\n%v = OpConvertFToS %int %slope'],
])('does not run %s unasked', (_, code) => {
  const globals = `${BUFFER.globals}\n%minus_one = OpConstant %int -1`;
  const { changed, remarks } = run(ifElse('%c', code), '%int %v %then %int_2 %else', { ...BUFFER, globals });
  expect([changed, remarks]).toEqual([false, ['guarded-code']]);
});

it('runs a division by a harmless constant', () => {
  expect(run(ifElse('%c', '%v = OpSDiv %int %n %int_2'), '%int %v %then %int_2 %else').count('OpSelect')).toBe(1);
});

it('leaves long arms unless the shader says Flatten, and any arms if it says DontFlatten', () => {
  const long = Array.from({ length: 9 }, (_, i) => `%v${i} = OpIAdd %int %n %n`).join('\n');
  const phi = '%int %v8 %then %int_2 %else';
  expect(run(ifElse('%c', long), phi).remarks).toEqual(['costly-arms']);
  expect(run(ifElse('%c', long, '', 'Flatten'), phi).count('OpSelect')).toBe(1);
  expect(run(ifElse('%c', '', '', 'DontFlatten'), '%int %n %then %int_2 %else').changed).toBe(false);
});

it.each([
  ['spv1.3', 1],
  ['spv1.4', 0],
])('gives vectors the condition that %s needs', (env, splats) => {
  const globals = '%a = OpConstantNull %v2float\n%b = OpConstantComposite %v2float %float_1 %float_2';
  const { count } = run(ifElse('%c', ''), '%v2float %a %then %b %else', { globals }, env);
  expect([count('OpSelect'), count('OpCompositeConstruct')]).toEqual([1, splats]);
});

it('keeps the precision of the phi', () => {
  const { text } = run(ifElse('%c', ''), '%int %n %then %int_2 %else', {
    decorations: 'OpDecorate %x RelaxedPrecision',
  });
  expect(text).toMatch(/OpDecorate (%\d+) RelaxedPrecision[^]*\1 = OpSelect/);
});
