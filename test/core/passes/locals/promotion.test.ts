import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, ifElse, TEXTURES, UNKNOWNS } from '../../../support/snippets';

const V = '%v = OpVariable %local_int Function';
const SHOW = '%x = OpLoad %int %v\nOpStore %out_int %x\nOpReturn';

describe('--ssa-rewrite', () => {
  const run = (main: string, parts: Partial<ShaderParts> = {}) =>
    optimized('--ssa-rewrite', shader({ ...parts, main }));

  it('puts a phi where two stores meet', () => {
    const { block, def } = run(`${V} ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %int_1', 'OpStore %v %int_2')}\n${SHOW}`);
    expect(block('%join').join('\n')).toMatch(/^(%\d+) = OpPhi %int %int_1 %then %int_2 %else\nOpStore %out_int \1\n/);
    expect(def('%v')).toBeUndefined();
  });

  it('makes no phi that no load needs, or that has one value to choose', () => {
    expect(
      run(`${V} ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %int_1', 'OpStore %v %int_2')}\nOpStore %v %n\n${SHOW}`).count(
        'OpPhi',
      ),
    ).toBe(0);
    expect(run(`${V} ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %n', 'OpStore %v %n')}\n${SHOW}`).count('OpPhi')).toBe(0);
  });

  it('carries a value around a loop, from its initializer on', () => {
    const { text } = run(
      `${V} %int_4 ${UNKNOWNS} ${forLoop('%old = OpLoad %int %v\n%new = OpIMul %int %old %n\nOpStore %v %new')}\n${SHOW}`,
    );
    expect(text).toMatch(
      /(%\d+) = OpPhi %int %int_4 %entry %new %continue[^]*%new = OpIMul %int \1 %n[^]*OpStore %out_int \1/,
    );
  });

  it('swaps two variables in a loop', () => {
    const swap = '%a = OpLoad %int %v\n%b = OpLoad %int %w\nOpStore %v %b\nOpStore %w %a';
    const { block } = run(
      `${V} %int_1\n%w = OpVariable %local_int Function %int_2 ${UNKNOWNS} ${forLoop(swap)}\n${SHOW}`,
    );
    expect(block('%header').join('\n')).toMatch(
      /(%\d+) = OpPhi %int %int_2 %entry (%\d+) %continue\n\2 = OpPhi %int %int_1 %entry \1 %continue/,
    );
  });

  it('keeps a phi with an undefined side when the other value is not known before it', () => {
    const { count } = run(`${V} ${UNKNOWNS} ${ifElse('%c', '%own = OpIAdd %int %n %n\nOpStore %v %own')}\n${SHOW}`);
    expect([count('OpPhi'), count('OpUndef')]).toEqual([1, 1]);
  });

  it('keeps RelaxedPrecision on the phi and NonUniform on the value', () => {
    const { text } = run(`${V} ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %n', 'OpStore %v %int_2')}\n${SHOW}`, {
      header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
      decorations: 'OpDecorate %v RelaxedPrecision\nOpDecorate %x NonUniform',
    });
    expect(text).toMatch(/OpDecorate (%\d+) RelaxedPrecision\nOpDecorate \1 NonUniform[^]*\1 = OpPhi/);
  });

  it.each([
    ['variable-escapes', '%y = OpLoad %v4float %w Volatile'],
    ['variable-escapes', '%whole = OpLoad %v4float %in_v4float\n%fraction = OpExtInst %v4float %glsl Modf %whole %w'],
    ['partial-access', '%p = OpAccessChain %local_float %w %int_1\nOpStore %p %float_1'],
  ])('declines with the remark %s', (remark, code) => {
    const { changed, remarks } = run(
      `%w = OpVariable %local_v4float Function\n${code}\n%x = OpLoad %v4float %w\nOpReturn`,
    );
    expect([changed, remarks]).toEqual([false, [remark]]);
  });

  it('promotes a texture only where that takes no phi', () => {
    const withStores = (stores: string) =>
      run(
        `%t = OpVariable %local_sampled Function ${UNKNOWNS}\n%handle = OpLoad %sampled %texture\n${stores}\n%x = OpLoad %sampled %t\nOpReturn`,
        {
          globals: `${TEXTURES}\n%local_sampled = OpTypePointer Function %sampled`,
        },
      );
    expect(withStores(`OpStore %t %handle ${ifElse('%c', '')}`).def('%t')).toBeUndefined();
    expect(withStores(ifElse('%c', 'OpStore %t %handle')).remarks).toEqual(['no-phi-for-type']);
  });
});

describe('--eliminate-local-single-block', () => {
  const run = (main: string) => optimized('--eliminate-local-single-block', shader({ main }));

  it('forwards a store and removes the variable', () => {
    expect(run(`${V}\nOpStore %v %int_1\n${SHOW}`).block('%entry')).toEqual(['OpStore %out_int %int_1', 'OpReturn']);
  });

  it('removes an overwritten store, a second load and a store of what was loaded, within one block only', () => {
    const { block } = run(`${V}
      OpStore %v %int_1
      OpStore %v %int_2
      OpBranch %next
      %next = OpLabel
      %first = OpLoad %int %v
      OpStore %v %first
      ${SHOW}`);
    expect(block('%entry')).toEqual([V, 'OpStore %v %int_2', 'OpBranch %next']);
    expect(block('%next')).toEqual(['%first = OpLoad %int %v', 'OpStore %out_int %first', 'OpReturn']);
  });

  it.each([
    ['a partial store hides the value', 'OpStore %p %float_1\n%x = OpLoad %v4float %w'],
    ['a partial load reads the store', '%x = OpLoad %float %p\nOpStore %w %other'],
  ])('stops where %s', (_, code) => {
    const { changed } = run(`%w = OpVariable %local_v4float Function
      %p = OpAccessChain %local_float %w %int_1
      %whole = OpLoad %v4float %in_v4float
      %other = OpFNegate %v4float %whole
      OpStore %w %whole
      ${code}
      OpReturn`);
    expect(changed).toBe(false);
  });
});

describe('--eliminate-local-single-store', () => {
  const run = (main: string) => optimized('--eliminate-local-single-store', shader({ main }));

  it.each([`${V} ${UNKNOWNS}\nOpStore %v %int_1`, `${V} %int_1 ${UNKNOWNS}`])(
    'forwards the only value across blocks',
    (start) => {
      expect(run(`${start} ${ifElse('%c', '')}\n${SHOW}`).block('%join')[0]).toBe('OpStore %out_int %int_1');
    },
  );

  it('leaves loads that the store does not dominate', () => {
    expect(run(`${V} ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %n')}\n${SHOW}`).changed).toBe(false);
    expect(run(`${V} ${UNKNOWNS} ${forLoop('%last = OpLoad %int %v\nOpStore %v %i')}\nOpReturn`).changed).toBe(false);
  });

  it('counts an initializer as a store', () => {
    expect(run(`${V} %int_1 ${UNKNOWNS} ${ifElse('%c', 'OpStore %v %n')}\n${SHOW}`).changed).toBe(false);
  });
});
