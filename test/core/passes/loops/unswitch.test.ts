import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, ifElse, leaveIf, UNKNOWNS } from '../../../support/snippets';

const decorations = 'OpDecorate %Push Block\nOpMemberDecorate %Push 0 Offset 0\nOpDecorate %flag SpecId 0';
const globals = `
%flag = OpSpecConstantTrue %bool
%nothing = OpUndef %bool
%Push = OpTypeStruct %int
%push_Push = OpTypePointer PushConstant %Push
%push_int = OpTypePointer PushConstant %int
%push = OpVariable %push_Push PushConstant`;

const run = (main: string, parts: Partial<ShaderParts> = {}) =>
  optimized('--loop-unswitch', shader({ decorations, globals, ...parts, main: `${UNKNOWNS} ${main}\nOpReturn` }));

const SHOW = 'OpStore %out_int %i';
const either = (condition: string, whenTrue = SHOW) => ifElse(condition, whenTrue, 'OpStore %out_float %float_1');
const PUSHED = '%p = OpAccessChain %push_int %push %int_0\n%k = OpLoad %int %p\n%pushed = OpSLessThan %bool %k %int_2';
const EARLY_EXIT = `%last = OpIEqual %bool %i %int_3 ${leaveIf('stop', '%last', 'OpBranch %done')}`;

describe('rewrites', () => {
  it('makes a loop for each arm, and joins the values that later code uses', () => {
    const phis = '%sum = OpPhi %int %int_1 %entry %chosen %continue';
    const body = `${ifElse('%d', '%a = OpIAdd %int %sum %i', '%b = OpIMul %int %sum %int_3')}
      %chosen = OpPhi %int %a %then %b %else`;
    const { count, block } = run(`${forLoop(body, { phis, limit: '%int_4' })}\nOpStore %out_int %sum`);
    expect(['OpLoopMerge', 'OpSelectionMerge', 'OpIMul'].map(count)).toEqual([2, 1, 1]);
    expect(block('%done')[0]).toContain('OpPhi');
  });

  it('makes a loop for each target of a switch', () => {
    const body = `
      OpSelectionMerge %join None
      OpSwitch %n %other 0 %low 1 %low 2 %join
      %low = OpLabel
      ${SHOW}
      OpBranch %join
      %other = OpLabel
      OpStore %out_int %n
      OpBranch %join
      %join = OpLabel`;
    const { count, text } = run(forLoop(body, { limit: '%int_3' }));
    expect(['OpLoopMerge', 'OpSwitch'].map(count)).toEqual([3, 1]);
    expect(text).toContain('OpStore %out_int %n');
  });

  it('takes a branch out of two loops, and keeps their breaks', () => {
    const inner = forLoop(`${EARLY_EXIT} ${either('%flag')}`)
      .replace(/%(header|i|more|done|continue|body|next)\b/g, '%inner_$1')
      .replace('%entry', '%body');
    const { count, text } = run(forLoop(inner, { limit: '%int_2' }));
    expect(count('OpLoopMerge')).toBe(4);
    expect(text.match(/OpBranchConditional %flag/g)).toHaveLength(1);
  });

  it('serves a loop whose merge block starts the next loop', () => {
    const main = `${forLoop(either('%flag'))}
      %j = OpPhi %int %i %header %less %again
      OpLoopMerge %end %again None
      OpBranchConditional %d %again %end
      %again = OpLabel
      %less = OpISub %int %j %int_1
      %goes = OpSGreaterThan %bool %less %int_0
      OpBranchConditional %goes %done %end
      %end = OpLabel
      OpStore %out_int %j`;
    expect(run(main).count('OpLoopMerge')).toBe(3);
  });

  it('stops at its limit on growth', () => {
    const tests = Array.from({ length: 12 }, (_, k) =>
      `%c${k} = OpIEqual %bool %n %k${k} ${either(`%c${k}`)}`.replace(/%(then|else|join)\b/g, `%$1${k}`),
    );
    const constants = tests.map((_, k) => `%k${k} = OpConstant %int ${k + 5}`).join('\n');
    const { ir, remarks } = run(forLoop(tests.join('\n'), { limit: '%int_2' }), {
      globals: `${globals}\n${constants}`,
    });
    expect(remarks).toContain('growth-limit');
    expect(ir.instructions().length).toBeLessThan(2400);
  });

  it('leaves a branch that depends on the trip', () => {
    const { changed, remarks } = run(forLoop(`%odd = OpIEqual %bool %i %n ${either('%odd')}`));
    expect([changed, remarks]).toEqual([false, ['no-invariant-branch']]);
  });

  it('declines where later code needs a pointer from the loop', () => {
    const loop = forLoop(either('%flag'), { phis: '%p = OpAccessChain %push_int %push %int_0' });
    expect(run(`${loop}\n%k = OpLoad %int %p\nOpStore %out_int %k`).remarks).toEqual(['value-cannot-join']);
  });
});

describe('convergence', () => {
  const slope = '%x = OpLoad %float %in_float\n%dx = OpDPdx %float %x\nOpStore %out_float %dx';
  const vote = '%ballot = OpGroupNonUniformAny %bool %uint_3 %d';
  const header = 'OpCapability GroupNonUniformVote';

  it.each([slope, vote])('parts the invocations only if they agree: %#', (operation) => {
    const loop = (condition: string) =>
      `${PUSHED} ${forLoop(`${operation} ${either(condition)}`, { limit: '%int_2' })}`;
    expect(run(loop('%c'), { header })).toMatchObject({ changed: false, remarks: ['condition-not-uniform'] });
    expect(run(loop('%pushed'), { header }).count('OpLoopMerge')).toBe(2);
  });
});

describe('conditions that may be undefined', () => {
  const risky = '%risky = OpLogicalAnd %bool %nothing %c';
  const divides = '%q = OpSDiv %int %int_4 %n\n%risky = OpSLessThan %bool %q %int_2';

  it('computes them only if the loop is entered', () => {
    const { count, block } = run(forLoop(`${divides} ${either('%risky')}`));
    expect(['OpLoopMerge', 'OpSelectionMerge', 'OpSDiv'].map(count)).toEqual([2, 2, 1]);
    expect(block('%entry').join()).not.toContain('OpSDiv');
  });

  it('needs no guard where the first trip is sure to run', () => {
    const { count } = run(forLoop(`${PUSHED} ${either('%pushed')}`, { limit: '%int_2' }));
    expect(['OpLoopMerge', 'OpSelectionMerge'].map(count)).toEqual([2, 1]);
  });

  it('does not take the condition for known before the guard', () => {
    const phis = '%shown = OpSelect %int %risky %int_1 %int_2\nOpStore %out_int %shown';
    const shifted = '%one = OpShiftLeftLogical %int %int_1 %n\n%risky = OpINotEqual %bool %one %int_2';
    const { text } = run(`${shifted} ${forLoop(either('%risky'), { phis })}`);
    expect(text.match(/OpSelect %int %risky/g)).toHaveLength(2);
  });

  it.each([
    [risky, ''],
    ['', divides],
  ])('leaves them where a trip may skip the branch: %#', (before, inside) => {
    const skip = `%early = OpSLessThan %bool %i %int_4 ${leaveIf('skip', '%early', 'OpBranch %continue')}`;
    const { changed, remarks } = run(
      `${before} ${forLoop(`${skip} ${inside} ${either('%risky')}`, { limit: '%int_3' })}`,
    );
    expect([changed, remarks]).toEqual([false, ['condition-may-be-undefined']]);
  });
});
