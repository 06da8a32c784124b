import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { BUFFER, forLoop, ifElse, TEXTURES, UNKNOWNS } from '../../../support/snippets';

/** Whether `%b` is replaced. */
function merges(code: string, parts: Partial<ShaderParts> = {}, flag = '--redundancy-elimination') {
  return optimized(flag, shader({ ...parts, main: `${UNKNOWNS}\n${code}\nOpReturn` })).def('%b') === undefined;
}

describe('values', () => {
  const [A, B] = ['%a = OpIAdd %int %n %int_1', '%b = OpIAdd %int %n %int_1'];

  it('reuses what dominates, and not a sibling', () => {
    expect(merges(`${A} ${ifElse('%c', B)}`)).toBe(true);
    expect(merges(ifElse('%c', A, B))).toBe(false);
    expect(merges(`${ifElse('%c', A)}\n${B}`)).toBe(false);
  });

  it('stays within a block as --local-redundancy-elimination', () => {
    expect(merges(`${A}\n${B}`, {}, '--local-redundancy-elimination')).toBe(true);
    expect(merges(`${A} ${ifElse('%c', B)}`, {}, '--local-redundancy-elimination')).toBe(false);
  });

  it('swaps the operands of commutative operations only', () => {
    expect(merges(`${A}\n%b = OpIAdd %int %int_1 %n`)).toBe(true);
    expect(merges('%a = OpISub %int %n %int_1\n%b = OpISub %int %int_1 %n')).toBe(false);
  });

  it('tells types and decorations apart', () => {
    expect(merges(`${A}\n%b = OpIAdd %uint %n %int_1`)).toBe(false);
    expect(merges(`${A}\n${B}`, { decorations: 'OpDecorate %a RelaxedPrecision' })).toBe(false);
    expect(
      merges(`${A}\n${B}`, { decorations: 'OpDecorate %a RelaxedPrecision\nOpDecorate %b RelaxedPrecision' }),
    ).toBe(true);
  });

  it('merges equal phis', () => {
    const phis = (value: string) =>
      `${ifElse('%c', '')}\n%a = OpPhi %int %n %then %int_1 %else\n%b = OpPhi %int %n %then ${value} %else`;
    expect([merges(phis('%int_1')), merges(phis('%int_2'))]).toEqual([true, false]);
  });

  it('keeps OpSampledImage in the block of its user', () => {
    const combine = (name: string) => `%${name} = OpSampledImage %sampled %i %s`;
    const start = `%i = OpLoad %image %picture\n%s = OpLoad %sampler_type %sampler\n${combine('a')}`;
    expect(merges(`${start}\n${combine('b')}`, { globals: TEXTURES })).toBe(true);
    expect(merges(`${start} ${ifElse('%c', combine('b'))}`, { globals: TEXTURES })).toBe(false);
  });
});

describe('convergence', () => {
  const slope = (name: string) => `%${name} = OpDPdx %float %float_1`;

  it('reuses a derivative inside a branch, but not after the loop that took it', () => {
    expect(merges(`${slope('a')} ${ifElse('%c', slope('b'))}`)).toBe(true);
    expect(merges(`${forLoop('', { phis: slope('a') })}\n${slope('b')}`)).toBe(false);
  });

  it('never reuses a subgroup operation', () => {
    const elect = (name: string) => `%${name} = OpGroupNonUniformElect %bool %uint_3`;
    expect(merges(`${elect('a')} ${ifElse('%c', elect('b'))}`, { header: 'OpCapability GroupNonUniform' })).toBe(false);
  });
});

describe('memory', () => {
  const POINTERS =
    '%p = OpAccessChain %storage_int %buffer %int_0 %int_0\n%q = OpAccessChain %storage_int %buffer %int_0 %n';
  const twoLoads = (between: string, decorations = '') =>
    merges(`${POINTERS}\n%a = OpLoad %int %p\n${between}\n%b = OpLoad %int %p`, {
      ...BUFFER,
      decorations: `${BUFFER.decorations}\n${decorations}`,
    });

  it('reuses a load while nothing can have written', () => {
    expect(twoLoads('')).toBe(true);
    expect(twoLoads('OpStore %out_int %n')).toBe(true);
  });

  it.each([
    ['a store that may not have happened', 'OpStore %p %n'],
    ['a store that may alias', 'OpStore %q %n'],
    ['an atomic', '%old = OpAtomicIAdd %int %q %uint_1 %uint_0 %n'],
    ['a barrier', 'OpMemoryBarrier %uint_1 %uint_0'],
    ['a store on one path', ifElse('%c', 'OpStore %q %n')],
  ])('loads again after %s', (_, between) => {
    expect(twoLoads(between)).toBe(false);
  });

  it('loads again on each trip of a loop that stores', () => {
    expect(merges(`${POINTERS}\n%a = OpLoad %int %p ${forLoop('%b = OpLoad %int %p\nOpStore %q %i')}`, BUFFER)).toBe(
      false,
    );
  });

  it('trusts NonWritable, unless others may write', () => {
    const barrier = 'OpMemoryBarrier %uint_1 %uint_0';
    expect(twoLoads(barrier, 'OpMemberDecorate %Buffer 0 NonWritable')).toBe(true);
    expect(twoLoads(barrier, 'OpDecorate %buffer NonWritable\nOpDecorate %buffer Coherent')).toBe(false);
  });

  it.each(['OpDecorate %buffer Volatile', 'OpMemberDecorate %Buffer 0 Volatile'])('respects %s', (decoration) => {
    expect(twoLoads('', decoration)).toBe(false);
  });

  it('loads HelperInvocation again after a demote, and other inputs not', () => {
    const afterDemote = (builtIn: string) =>
      merges('%a = OpLoad %bool %flag\nOpDemoteToHelperInvocation\n%b = OpLoad %bool %flag', {
        header: 'OpCapability DemoteToHelperInvocation\nOpExtension "SPV_EXT_demote_to_helper_invocation"',
        decorations: `OpDecorate %flag BuiltIn ${builtIn}`,
        globals: '%input_bool = OpTypePointer Input %bool\n%flag = OpVariable %input_bool Input',
        interface: '%flag',
      });
    expect([afterDemote('HelperInvocation'), afterDemote('FrontFacing')]).toEqual([false, true]);
  });
});
