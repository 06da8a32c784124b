import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, leaveIf, UNKNOWNS } from '../../../support/snippets';

const run = (main: string, parts: Partial<ShaderParts> = {}, flags = '--loop-unroll') =>
  optimized(flags, shader({ ...parts, main: `${UNKNOWNS} ${main}\nOpReturn` }));

/** The constants that the unrolled code stores, in order. */
function stores(main: string, parts: Partial<ShaderParts> = {}) {
  const { text, def, count } = run(main, parts, '--loop-unroll --ccp');
  expect(count('OpLoopMerge')).toBe(0);
  return [...text.matchAll(/OpStore %out_\w+ (%\w+)/g)].map(([, id]) => Number(def(id)?.split(' ').at(-1)));
}

const SHOW = 'OpStore %out_int %i';
const counted = (body: string, limit = '%int_3') => forLoop(body, { limit, control: 'Unroll' });

describe('trip counts', () => {
  it('copies each trip, and gives later code the final value', () => {
    expect(stores(`${counted(SHOW)}\n${SHOW}`)).toEqual([0, 1, 2, 3]);
  });

  it('handles a loop that is never entered', () => {
    expect(stores(`${counted('OpStore %out_int %int_4', '%int_0')}\n${SHOW}`)).toEqual([0]);
  });

  const doWhile = (type: string, start: string, step: string, test: string) => `
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi ${type} ${start} %entry %next %loop
    %shown = ${type === '%float' ? 'OpConvertFToS' : type === '%int' ? 'OpCopyObject' : 'OpSConvert'} %int %i
    OpStore %out_int %shown
    %next = ${step}
    %more = ${test}
    OpLoopMerge %done %loop Unroll
    OpBranchConditional %more %loop %done
    %done = OpLabel`;

  it('counts shifts and floats', () => {
    expect(
      stores(doWhile('%int', '%int_4', 'OpShiftRightLogical %int %i %int_1', 'OpINotEqual %bool %next %int_0')),
    ).toEqual([4, 2, 1]);
    expect(
      stores(doWhile('%float', '%float_0', 'OpFAdd %float %i %float_2', 'OpFOrdLessThan %bool %next %float_3')),
    ).toEqual([0, 2]);
  });

  it('does not take a sum for a step unless it adds to the counter', () => {
    const loop = doWhile('%int', '%int_0', 'OpIAdd %int %int_4 %int_1', 'OpSLessThan %bool %i %limit');
    expect(run(loop, { globals: '%limit = OpConstant %int 40' }).remarks).toEqual(['too-many-trips']);
  });

  it.each([
    [8, 126],
    [16, 32766],
  ])('wraps at %i bits', (width, start) => {
    const globals = `%narrow = OpTypeInt ${width} 1\n%start = OpConstant %narrow ${start}\n%one = OpConstant %narrow 1`;
    const loop = doWhile('%narrow', '%start', 'OpIAdd %narrow %i %one', 'OpSGreaterThan %bool %next %one');
    expect(stores(loop, { header: `OpCapability Int${width}`, globals })).toEqual([start, start + 1]);
  });

  it('runs the code before the test once more than the body', () => {
    const loop = forLoop('OpStore %out_int %int_4', { limit: '%int_1', control: 'Unroll', phis: SHOW });
    expect(stores(loop)).toEqual([0, 4, 1]);
  });

  it('finds the test in an if that breaks', () => {
    const loop = counted(
      `%last = OpIEqual %bool %i %int_2 ${leaveIf('stop', '%last', 'OpStore %out_int %int_4\nOpBranch %done')}\n${SHOW}`,
    );
    expect(stores(loop.replace('OpBranchConditional %more %body %done', 'OpBranch %body'))).toEqual([0, 1, 4]);
  });

  it('unrolls nested loops', () => {
    const inner = counted(SHOW, '%int_2')
      .replace(/%(header|i|next|continue|more|done|body)\b/g, '%inner_$1')
      .replace('%entry', '%body');
    expect(stores(counted(inner, '%int_2'))).toEqual([0, 1, 0, 1]);
  });
});

it.each(['NoContraction', 'RelaxedPrecision'])('gives every copy its %s', (decoration) => {
  const { text } = run(counted('%product = OpFMul %float %float_2 %float_3'), {
    decorations: `OpDecorate %product ${decoration}`,
  });
  expect(text.split(decoration)).toHaveLength(4);
});

it('gives every copy the decorations of its group', () => {
  const decorations = 'OpDecorate %group NoContraction\n%group = OpDecorationGroup\nOpGroupDecorate %group %product';
  const { text } = run(counted('%product = OpFMul %float %float_2 %float_3'), { decorations });
  expect(text.match(/OpDecorate %\d+ NoContraction/g)).toHaveLength(3);
});

it.each([
  ['not-marked-unroll', forLoop(SHOW, { limit: '%int_3' })],
  ['unknown-trip-count', counted(SHOW, '%n')],
  ['unknown-trip-count', counted(SHOW, '%tunable')],
  ['too-many-trips', counted(SHOW, '%huge')],
  ['several-exits', counted(leaveIf('early', '%c', 'OpBranch %done'))],
  ['early-continue', counted(leaveIf('early', '%c', 'OpBranch %continue'))],
])('declines with the remark %s', (remark, loop) => {
  const { changed, remarks } = run(loop, {
    globals: '%tunable = OpSpecConstant %int 2\n%huge = OpConstant %int 2000000000',
  });
  expect([changed, remarks]).toEqual([false, [remark]]);
});
