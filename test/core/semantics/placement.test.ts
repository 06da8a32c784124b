import { describe, expect, it } from 'vitest';
import type { Module } from '../../../src/core/ir/module';
import { isHandleType } from '../../../src/core/semantics/pointers';
import { casesIn } from '../../support/cases';
import { optimized, shader } from '../../support/passes';
import { forLoop, ifElse, TEXTURES, UNKNOWNS } from '../../support/snippets';

const straysOf = (ir: Module) =>
  ir
    .instructions()
    .filter((inst) => ir.blockOf(inst) && isHandleType(ir, ir.type(inst)))
    .filter((inst) => ir.users(ir.id(inst)).some((user) => ir.blockOf(user) !== ir.blockOf(inst)));

const sample = (name: string, handle = `${name}_handle`) =>
  `${name} = OpImageSampleExplicitLod %v4float ${handle} %uv Lod %float_0\nOpStore %out_v4float ${name}`;
const loadAndSample = (name: string) =>
  `${name}_handle = OpLoad %sampled %texture\n${sample(name).replace('%uv', name === '%a' ? '%uv' : '%far')}`;
const globals = `${TEXTURES}
  %far = OpConstantComposite %v2float %float_2 %float_3
  %local_sampled = OpTypePointer Function %sampled
  %fn_use = OpTypeFunction %void %sampled %bool`;

describe('an image is loaded in the block that uses it', () => {
  it.each([
    ['--redundancy-elimination', `${UNKNOWNS}\n${loadAndSample('%a')} ${ifElse('%c', loadAndSample('%b'))}`],
    [
      '--loop-invariant-code-motion',
      `${UNKNOWNS} ${forLoop(loadAndSample('%a'), { phis: '' }).replace('%more =', `${loadAndSample('%b')}\n%more =`)}`,
    ],
    [
      '--ssa-rewrite',
      `%held = OpVariable %local_sampled Function\n${UNKNOWNS}\n%handle = OpLoad %sampled %texture\nOpStore %held %handle
       ${ifElse('%c', `%a_handle = OpLoad %sampled %held\n${sample('%a')}`)}`,
    ],
    [
      '--inline-entry-points-exhaustive',
      `${UNKNOWNS}\n%handle = OpLoad %sampled %texture\n%call = OpFunctionCall %void %use %handle %c`,
    ],
  ])('after %s', (flag, main) => {
    const functions = `%use = OpFunction %void None %fn_use
      %given = OpFunctionParameter %sampled
      %wanted = OpFunctionParameter %bool
      %start = OpLabel
      ${ifElse('%wanted', sample('%in', '%given')).replace(/%(then|else|join)/g, '%$1_in')}
      OpReturn
      OpFunctionEnd`;
    for (const flags of [flag, '-O'])
      expect(straysOf(optimized(flags, shader({ globals, functions, main: `${main}\nOpReturn` })).ir)).toEqual([]);
  });

  it('and within one block, once is enough', () => {
    const main = `${loadAndSample('%a')}\n${loadAndSample('%b')}\nOpReturn`;
    expect(optimized('--redundancy-elimination', shader({ globals, main })).count('OpLoad')).toBe(1);
  });

  it('and a repeated load is still NonUniform', () => {
    const { text } = optimized(
      '--inline-entry-points-exhaustive',
      shader({
        header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
        decorations: 'OpDecorate %a_handle NonUniform',
        globals,
        main: `%a_handle = OpLoad %sampled %texture\n%call = OpFunctionCall %void %branch\n${sample('%a')}\nOpReturn`,
        functions: `%branch = OpFunction %void None %fn_void\n%start = OpLabel\n${UNKNOWNS} ${ifElse('%c', '')}\nOpReturn\nOpFunctionEnd`,
      }),
    );
    expect(text).toMatch(/OpDecorate (%\d+) NonUniform[^]*\1 = OpLoad %sampled %texture\n%a = /);
  });
});

describe.each(['-O', '--remove-unused-interface-variables'])('under %s an unused input', (flag) => {
  it.each([
    ['Sample', true],
    ['Centroid', false],
  ])('with a %s member staying listed is %s', (decoration, stays) => {
    const source = shader({
      header: 'OpCapability SampleRateShading',
      interface: '%block',
      decorations: `OpDecorate %Block Block\nOpMemberDecorate %Block 1 ${decoration}`,
      globals:
        '%Block = OpTypeStruct %float %float\n%input_Block = OpTypePointer Input %Block\n%block = OpVariable %input_Block Input',
      main: 'OpReturn',
    });
    expect(/OpEntryPoint.*%block/.test(optimized(flag, source).text)).toBe(stays);
  });
});

describe('the constant of a conditional capability', () => {
  const { source } = casesIn(`${import.meta.dirname}/cases`).load('conditional-capability.spvasm');
  const withIdle = source.replace(/%wide = .*/, '$&\n%idle = OpSpecConstantTrue %bool');

  it.each(['-O', '--eliminate-dead-const', '--freeze-spec-const'])(
    'can still be specialized after %s, and another need not',
    (flag) => {
      const { def } = optimized(flag, withIdle, { env: 'spv1.5' });
      expect([def('%wide'), def('%idle') === 'OpSpecConstantTrue %bool']).toEqual(['OpSpecConstantFalse %bool', false]);
    },
  );
});
