import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../support/passes';
import { ifElse, leaveIf, UNKNOWNS } from '../../support/snippets';

const INPUTS = `%v = OpLoad %v4float %in_v4float
  ${['x', 'y', 'z'].map((name, i) => `%${name} = OpCompositeExtract %float %v ${i}`).join('\n')}`;
const sumOfProducts = (name: string) =>
  `${name}_p = OpFMul %float %x %y\n${name}_q = OpFMul %float %x %z\n${name} = OpFAdd %float ${name}_p ${name}_q`;

describe('Invariant', () => {
  /** The same code, with `%out_float` Invariant, and with only another output so. */
  const both = (main: string, parts: Partial<ShaderParts> = {}) =>
    ['%out_float', '%out_int'].map((target) =>
      optimized('-O', shader({ ...parts, decorations: `OpDecorate ${target} Invariant`, main: `${main}\nOpReturn` })),
    );

  it.each<[string, string, Partial<ShaderParts>?]>([
    ['directly', 'OpStore %out_float %r'],
    [
      'through memory that stays',
      `%n = OpLoad %int %in_int
       %slot = OpAccessChain %private_float %table %n
       OpStore %slot %r
       %first = OpAccessChain %private_float %table %int_0
       %back = OpLoad %float %first
       OpStore %out_float %back`,
      {
        globals: `%Table = OpTypeArray %float %uint_4
          %private_Table = OpTypePointer Private %Table
          %private_float = OpTypePointer Private %float
          %table = OpVariable %private_Table Private`,
      },
    ],
    [
      'through a call that stays',
      '%call = OpFunctionCall %float %same %r\nOpStore %out_float %call',
      {
        globals: '%fn_float = OpTypeFunction %float %float',
        functions: `%same = OpFunction %float DontInline %fn_float
          %given = OpFunctionParameter %float
          %start = OpLabel
          OpReturnValue %given
          OpFunctionEnd`,
      },
    ],
    ['through a branch', `%c = OpFOrdLessThan %bool %r %x ${ifElse('%c', 'OpStore %out_float %y')}`],
  ])('keeps what feeds it %s', (_, use, parts) => {
    const main = `${INPUTS}\n${sumOfProducts('%r')}\n${use}\nOpReturn`;
    const run = (decorations: string) => optimized('-O', shader({ ...parts, decorations, main }));
    const kept = run('OpDecorate %out_float Invariant');
    expect([kept.count('OpFMul'), run('').count('OpFMul')]).toEqual([2, 1]);
    expect(kept.remarks).toContain('invariant');
  });

  it('leaves the other outputs to be optimized', () => {
    expect(
      both(`${INPUTS}\n${sumOfProducts('%r')}\nOpStore %out_float %r`).map(({ count }) => count('OpFMul')),
    ).toEqual([2, 1]);
  });

  it('folds what every device computes alike, and leaves it the rest', () => {
    const results = both(`%six = OpFMul %float %float_2 %float_3
      %sine = OpExtInst %float %glsl Sin %six
      OpStore %out_float %sine`);
    expect(results.map(({ count }) => [count('OpFMul'), count('OpExtInst')])).toEqual([
      [0, 1],
      [0, 0],
    ]);
  });

  it('counts on a member of a block', () => {
    const run = (decoration: string) =>
      optimized(
        '-O',
        shader({
          interface: '%block',
          decorations: `OpDecorate %Block Block\nOpMemberDecorate %Block 0 ${decoration}`,
          globals:
            '%Block = OpTypeStruct %float\n%output_Block = OpTypePointer Output %Block\n%block = OpVariable %output_Block Output',
          main: `${INPUTS}\n${sumOfProducts('%r')}\n%member = OpAccessChain %output_float %block %int_0\nOpStore %member %r\nOpReturn`,
        }),
      ).count('OpFMul');
    expect([run('Invariant'), run('Location 0')]).toEqual([2, 1]);
  });
});

describe('fast-math flags', () => {
  const ALL = 'NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform';
  const run = (main: string, flags: Record<string, string>, parts: Partial<ShaderParts> = {}) =>
    optimized(
      '--simplify-instructions',
      shader({
        ...parts,
        header: 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"',
        decorations: Object.entries(flags)
          .map(([id, mask]) => `OpDecorate ${id} FPFastMathMode ${mask}`)
          .join('\n'),
        main: `${INPUTS}\n${main}\nOpStore %out_float %r\nOpReturn`,
      }),
    );
  const NEGATED = '%product = OpFMul %float %x %float_3\n%r = OpFNegate %float %product';

  it.each<[Record<string, string>, boolean]>([
    [{ '%product': 'None' }, false],
    [{ '%product': 'NSZ', '%r': 'NSZ|NotNaN' }, false],
    [{ '%product': 'NSZ', '%r': 'NSZ' }, true],
    [{ '%product': ALL }, true],
    [{ '%r': 'None' }, true],
  ])('with %j, a negation taking over a product is %s', (flags, fires) => {
    expect(run(NEGATED, flags).rules.includes('float-negated-product')).toBe(fires);
  });

  it('count those of the entry point too', () => {
    const fires = (mask: string) =>
      run(NEGATED, { '%product': 'NSZ' }, { modes: `OpExecutionModeId %main FPFastMathDefault %float ${mask}` })
        .changed;
    expect([fires('%uint_1'), fires('%uint_4')]).toEqual([false, true]);
  });

  it.each([
    ['float-common-factor', sumOfProducts('%r'), ['%r', '%r_p', '%r_q']],
    ['mix-of-itself', '%r = OpExtInst %float %glsl FMix %x %x %y', ['%r']],
  ])('%s takes more than reassociation', (rule, main, ids) => {
    const fires = (mask: string) => run(main, Object.fromEntries(ids.map((id) => [id, mask]))).rules.includes(rule);
    expect([fires(ALL.replace('|AllowTransform', '')), fires(ALL)]).toEqual([false, true]);
  });

  it('leave an operation of several steps to the device where it may not be contracted', () => {
    const folds = (mask: string) =>
      run('%r = OpExtInst %float %glsl FMix %float_1 %float_3 %float_2', { '%r': mask }).changed;
    expect([folds('None'), folds('AllowContract')]).toEqual([false, true]);
  });
});

describe('a conversion with a rounding mode', () => {
  const run = (flags: string, decorations: string, main: string) =>
    optimized(
      flags,
      shader({
        header: 'OpCapability Float16\nOpCapability StorageInputOutput16',
        interface: '%out_half',
        decorations,
        globals:
          '%half = OpTypeFloat 16\n%output_half = OpTypePointer Output %half\n%out_half = OpVariable %output_half Output',
        main: `${UNKNOWNS}\n%x = OpLoad %float %in_float\n${main}\nOpReturn`,
      }),
    );
  const both = (flags: string, main: string) =>
    ['OpDecorate %narrow FPRoundingMode RTZ', ''].map((decorations) => run(flags, decorations, main));

  it('is not forwarded to a load', () => {
    const main = `%narrow = OpFConvert %half %x
      OpStore %out_half %narrow
      %back = OpLoad %half %out_half
      %wide = OpFConvert %float %back
      OpStore %out_float %wide`;
    expect(both('-O', main).map(({ def }) => def('%back'))).toEqual(['OpLoad %half %out_half', undefined]);
  });

  it('is repeated where another value would pass through a phi', () => {
    const main = `OpBranch %header
      %header = OpLabel
      OpLoopMerge %done %continue None
      OpBranch %body
      %body = OpLabel
      ${leaveIf('early', '%d', 'OpReturn')}
      %narrow = OpFConvert %half %x
      OpBranch %continue
      %continue = OpLabel
      OpBranchConditional %c %header %done
      %done = OpLabel
      OpStore %out_half %narrow`;
    expect(both('--merge-return', main).map(({ text }) => text.includes('OpPhi %half'))).toEqual([false, true]);
  });
});
