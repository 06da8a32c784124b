import { expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';

const globals = `
%v2uint = OpTypeVector %uint 2
%least = OpConstant %int -2147483648
%open = OpSpecConstant %uint 4
%powers = OpConstantComposite %v2uint %uint_2 %uint_4
%mixed = OpConstantComposite %v2uint %uint_2 %uint_3`;

function run(operation: string, decorations = '') {
  const type = operation.split(' ')[1];
  const main = `
    %n = OpLoad %int %in_int
    %u = OpBitcast %uint %n
    %pair = OpCompositeConstruct %v2uint %u %u
    %x = ${operation}
    %scalar = ${type === '%v2uint' ? 'OpCompositeExtract %uint %x 1' : `OpCopyObject ${type} %x`}
    %shown = OpBitcast %float %scalar
    OpStore %out_float %shown
    OpReturn`;
  return optimized('--strength-reduction', shader({ main, globals, decorations }), { env: 'spv1.4' });
}

it.each([
  ['OpIMul %int %int_4 %n', 'OpShiftLeftLogical %int %n %int_2'],
  ['OpIMul %int %u %uint_2', 'OpShiftLeftLogical %int %u %uint_1'],
  ['OpUDiv %uint %u %uint_4', 'OpShiftRightLogical %uint %u %uint_2'],
  ['OpUMod %uint %u %uint_4', 'OpBitwiseAnd %uint %u %uint_3'],
  ['OpIMul %v2uint %pair %powers', 'OpShiftLeftLogical %v2uint %pair'],
])('reduces %s', (operation, expected) => {
  expect(run(operation).def('%x')).toContain(expected);
});

it.each([
  ['OpIMul %int %n %int_3', []],
  ['OpIMul %int %n %int_0', []],
  ['OpIMul %v2uint %pair %mixed', []],
  ['OpUDiv %uint %uint_4 %u', []],
  ['OpSDiv %int %n %int_4', ['signed-division']],
  ['OpIMul %uint %u %open', ['operand-not-fixed']],
])('leaves %s', (operation, remarks) => {
  expect(run(operation)).toMatchObject({ changed: false, remarks });
});

it('drops a promise that the shift would break', () => {
  const { text } = run('OpIMul %int %n %least', 'OpDecorate %x NoSignedWrap');
  expect(text).toContain('OpShiftLeftLogical');
  expect(text).not.toContain('NoSignedWrap');
});
