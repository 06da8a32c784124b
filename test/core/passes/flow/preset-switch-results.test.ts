import { expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, UNKNOWNS } from '../../../support/snippets';

/** Three cases, `%a`, `%b` and `%other`, of which `%a` computes `%sum`. */
function switchOf(phi: string, { endOfA = 'OpBranch %end', targets = '%other 0 %a 1 %b' } = {}) {
  return `
OpSelectionMerge %end None
OpSwitch %n ${targets}
%a = OpLabel
%sum = OpIAdd %int %n %int_3
${endOfA}
%b = OpLabel
OpBranch %end
%other = OpLabel
OpBranch %end
%end = OpLabel
%x = OpPhi ${phi}
${phi.startsWith('%int') ? 'OpStore %out_int %x' : ''}`;
}

function preset(main: string, parts: Partial<ShaderParts> = {}, env?: string) {
  return optimized('--preset-switch-results', shader({ ...parts, main: `${UNKNOWNS}\n${main}\nOpReturn` }), { env });
}

const SHARED = '%int %sum %a %int_1 %b %int_1 %other';
const DISTINCT = '%int %sum %a %int_1 %b %int_2 %other';

it('stores the value that several cases share once, before the switch', () => {
  const { block, count } = preset(switchOf(SHARED));
  expect(block('%entry').at(-3)).toMatch(/^OpStore %\d+ %int_1$/);
  expect(block('%a')[1]).toMatch(/^OpStore %\d+ %sum$/);
  expect([block('%b'), block('%other'), count('OpPhi')]).toEqual([['OpBranch %end'], ['OpBranch %end'], 0]);
});

it('resets a result that differs in every case only where a loop could carry it', () => {
  expect(preset(switchOf(DISTINCT)).changed).toBe(false);
  const { rules, block } = preset(forLoop(switchOf(DISTINCT)));
  expect(rules).toEqual(['preset-in-loop']);
  expect(block('%body')[0]).toMatch(/^OpStore %\d+ %int_1$/);
});

it('presets the value of a direct edge, although another is commoner', () => {
  const phi = '%int %n %entry %n %a %int_1 %b %int_1 %other';
  const { block } = preset(switchOf(phi, { targets: '%end 0 %a 1 %b 2 %other' }));
  expect(block('%entry').at(-3)).toMatch(/^OpStore %\d+ %n$/);
});

it('does not store before a break that may not be taken', () => {
  const endOfA = 'OpBranchConditional %d %end %rest\n%rest = OpLabel\nOpBranch %end';
  expect(preset(switchOf(`${SHARED} %int_1 %rest`, { endOfA }))).toMatchObject({
    changed: false,
    remarks: ['conditional-break'],
  });
});

it('keeps the precision of the phi, and its notice of divergence', () => {
  const { text, block } = preset(switchOf(SHARED), {
    header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
    decorations: 'OpDecorate %x RelaxedPrecision\nOpDecorate %x NonUniform',
  });
  const [load, , , , variable] = block('%end')[0].split(' ');
  for (const stated of [`${load} NonUniform`, `${load} RelaxedPrecision`, `${variable} RelaxedPrecision`])
    expect(text).toContain(`OpDecorate ${stated}`);
});

it.each([
  ['spv1.4', []],
  ['spv1.5', ['no-variable-for-phi']],
])('puts a struct with a layout in a variable only if %s allows that', (env, remarks) => {
  const parts = {
    decorations: 'OpMemberDecorate %S 0 Offset 0',
    globals: '%S = OpTypeStruct %int\n%zero = OpConstantNull %S\n%one = OpConstantComposite %S %int_1',
  };
  const result = preset(switchOf('%S %one %a %zero %b %zero %other'), parts, env);
  expect(result).toMatchObject({ changed: remarks.length === 0, remarks });
});

it('is a part of -O, and not of -Os', () => {
  const source = shader({ main: `${UNKNOWNS}\n${switchOf(SHARED)}\nOpReturn` });
  expect(['-O', '-Os'].map((flag) => optimized(flag, source).count('OpPhi'))).toEqual([0, 1]);
});
