import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, ifElse, leaveIf, TEXTURES, UNKNOWNS } from '../../../support/snippets';

const INLINE = '--inline-entry-points-exhaustive --eliminate-dead-functions';
const run = (parts: ShaderParts, flags = INLINE) =>
  optimized(flags, shader({ ...parts, globals: `%fn_int = OpTypeFunction %int %int\n${parts.globals ?? ''}` }));

/** `int name(int %name_x)`, whose first block is `%name_start`. */
const func = (name: string, body: string, control = 'None') =>
  `%${name} = OpFunction %int ${control} %fn_int\n%${name}_x = OpFunctionParameter %int\n%${name}_start = OpLabel\n${body}\nOpFunctionEnd\n`;

const BRANCHING = func(
  'f',
  `%small = OpSLessThan %bool %f_x %int_2 ${ifElse('%small', 'OpStore %out_int %f_x')}\nOpReturnValue %f_x`,
);
const KILLING = func(
  'f',
  `%small = OpSLessThan %bool %f_x %int_2 ${leaveIf('die', '%small', 'OpKill')}\nOpReturnValue %f_x`,
);
const CALL = '%result = OpFunctionCall %int %f %n';
const CALL_IN_CONTINUE = `${UNKNOWNS} ${forLoop('').replace('%next =', `${CALL}\n%next =`)}\nOpReturn`;

describe('--inline-entry-points-exhaustive', () => {
  it('inlines calls within calls, with arguments and results, and adds no block', () => {
    const { block, count } = run({
      main: '%result = OpFunctionCall %int %f %int_3\nOpStore %out_int %result\nOpReturn',
      functions:
        func('f', '%inner = OpFunctionCall %int %g %f_x\nOpReturnValue %inner') +
        func('g', '%sum = OpIAdd %int %g_x %int_1\nOpReturnValue %sum'),
    });
    expect(block('%entry').join('\n')).toMatch(/^(%\d+) = OpIAdd %int %int_3 %int_1\nOpStore %out_int \1\nOpReturn$/);
    expect(count('OpFunction')).toBe(1);
  });

  it('hoists a variable and stores its initializer again at each call', () => {
    const { block } = run({
      main: `${UNKNOWNS} ${forLoop(CALL)}\nOpReturn`,
      functions: func('f', '%v = OpVariable %local_int Function %int_4\nOpReturnValue %f_x'),
    });
    expect(block('%entry')[0]).toMatch(/= OpVariable %local_int Function$/);
    expect(block('%body')[0]).toMatch(/^OpStore %\d+ %int_4$/);
  });

  it('decorates every copy', () => {
    const { text } = run({
      decorations: 'OpDecorate %sum RelaxedPrecision',
      main: `${UNKNOWNS}\n${CALL}\n%again = OpFunctionCall %int %f %result\nOpReturn`,
      functions: func('f', '%sum = OpIAdd %int %f_x %int_1\nOpReturnValue %sum'),
    });
    expect(text.match(/RelaxedPrecision/g)).toHaveLength(2);
  });

  it('leaves OpLoopMerge in the header of a loop of one block', () => {
    const { block, count } = run({
      main: `${UNKNOWNS}
        OpBranch %loop
        %loop = OpLabel
        %i = OpPhi %int %int_0 %entry %result %loop
        ${CALL}
        OpLoopMerge %done %loop None
        OpBranchConditional %c %loop %done
        %done = OpLabel
        OpReturn`,
      functions: KILLING,
    });
    expect(block('%loop')[1]).toMatch(/^OpLoopMerge %done %\d+ None$/);
    expect(count('OpFunctionCall')).toBe(0);
  });

  it('repeats an OpSampledImage whose use ends up in another block', () => {
    const { text } = run({
      globals: TEXTURES,
      main: `${UNKNOWNS}
        %i = OpLoad %image %picture
        %s = OpLoad %sampler_type %sampler
        %both = OpSampledImage %sampled %i %s
        ${CALL}
        %color = OpImageSampleImplicitLod %v4float %both %uv
        OpReturn`,
      functions: BRANCHING,
    });
    expect(text).toMatch(
      /(%\d+) = OpLoad %image %picture\n(%\d+) = OpLoad %sampler_type %sampler\n(%\d+) = OpSampledImage %sampled \1 \2\n%color = OpImageSampleImplicitLod %v4float \3 /,
    );
  });

  it('drops the code after a call that never returns', () => {
    const { count } = run({
      main: `${UNKNOWNS}\n${CALL}\nOpStore %out_int %result\nOpReturn`,
      functions: func('f', 'OpKill'),
    });
    expect([count('OpKill'), count('OpStore')]).toEqual([1, 0]);
  });

  it('restates the line of the code after the call', () => {
    const { block } = run({
      debug: '%file = OpString "a.frag"',
      main: `${UNKNOWNS}\nOpLine %file 9 0\n${CALL}\nOpStore %out_int %result\nOpReturn`,
      functions: func('f', 'OpLine %file 2 0\n%sum = OpIAdd %int %f_x %f_x\nOpReturnValue %sum'),
    });
    expect(block('%entry').join('\n')).toMatch(/OpLine %file 2 0\n%\d+ = OpIAdd.*\nOpLine %file 9 0\nOpStore/);
  });

  const EARLY = func(
    'f',
    `%small = OpSLessThan %bool %f_x %int_2 ${leaveIf('early', '%small', 'OpReturnValue %int_0')}\nOpReturnValue %f_x`,
  );

  it.each([
    ['dont-inline', func('f', 'OpReturnValue %f_x', 'DontInline')],
    ['early-return', EARLY],
    ['recursive-callee', func('f', '%again = OpFunctionCall %int %f %f_x\nOpReturnValue %again')],
  ])('declines with the remark %s', (remark, functions) => {
    const { changed, remarks } = run({ main: `${UNKNOWNS}\n${CALL}\nOpReturn`, functions });
    expect([changed, remarks[0]]).toEqual([false, remark]);
  });

  it('inlines an early return after --merge-return', () => {
    expect(
      run({ main: `${UNKNOWNS}\n${CALL}\nOpReturn`, functions: EARLY }, `--merge-return ${INLINE}`).count(
        'OpFunctionCall',
      ),
    ).toBe(0);
  });

  it('keeps OpKill out of a continue construct, but not other branching code', () => {
    expect(run({ main: CALL_IN_CONTINUE, functions: KILLING }).remarks).toEqual(['dead-end-in-continue']);
    expect(run({ main: CALL_IN_CONTINUE, functions: BRANCHING }).count('OpFunctionCall')).toBe(0);
  });

  it('inlines a function with an unreachable merge block into a continue construct', () => {
    const bothReturn = ifElse('%small', '').replaceAll('OpBranch %join', 'OpReturnValue %f_x');
    const functions = func('f', `%small = OpSLessThan %bool %f_x %int_2 ${bothReturn}\nOpUnreachable`);
    expect(run({ main: CALL_IN_CONTINUE, functions }, `--merge-return ${INLINE}`).count('OpFunctionCall')).toBe(0);
  });
});

describe('--wrap-opkill', () => {
  it('lets all but the kill be inlined into a continue construct', () => {
    const { def, count, text } = run(
      { main: CALL_IN_CONTINUE, functions: KILLING },
      `--wrap-opkill --merge-return ${INLINE}`,
    );
    expect([def('%f'), count('OpFunctionCall')]).toEqual([undefined, 1]);
    expect(text).toMatch(/OpLabel\nOpKill\nOpFunctionEnd/);
  });

  it('leaves a kill that no continue construct reaches', () => {
    expect(run({ main: `${UNKNOWNS} ${forLoop(CALL)}\nOpReturn`, functions: KILLING }, '--wrap-opkill').changed).toBe(
      false,
    );
  });

  it('does not wrap its own wrapper', () => {
    expect(run({ main: CALL_IN_CONTINUE, functions: KILLING }, '--wrap-opkill --wrap-opkill').steps).toBe(1);
  });
});
