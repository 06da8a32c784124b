import { expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';
import { forLoop, leaveIf, UNKNOWNS } from '../../../support/snippets';

const run = (factor: number | string, main: string, trips = 0) =>
  optimized(
    `--loop-unroll-partial=${factor}`,
    shader({ globals: `%trips = OpConstant %int ${trips}`, main: `${UNKNOWNS} ${main}\nOpReturn` }),
  );

const phis = '%sum = OpPhi %int %n %entry %mixed %continue';
const MIX = '%scaled = OpIMul %int %sum %int_3\n%mixed = OpBitwiseXor %int %scaled %i';
const summing = (more = '', options = {}) =>
  `${forLoop(`${MIX}\n${more}`, { phis, limit: '%trips', control: 'Unroll', ...options })}\nOpStore %out_int %sum`;

it.each([
  [2, 6, 2, 1],
  [3, 8, 5, 1],
  [4, 4, 4, 0],
  [9, 3, 3, 0],
  [4, 1_000_001, 5, 1],
])('by %i, turns %i trips into %i copies and %i loops', (factor, trips, copies, loops) => {
  const { count } = run(factor, summing(), trips);
  expect(['OpIMul', 'OpLoopMerge', 'OpBranchConditional'].map(count)).toEqual([copies, loops, loops]);
});

it('keeps a return out of the continue construct, and drops the promises about trips', () => {
  const stops = `%found = OpIEqual %bool %i %n ${leaveIf('stop', '%found', 'OpStore %out_int %mixed\nOpReturn')}`;
  const { text, remarks } = run(2, summing(stops, { control: 'Unroll|DependencyLength 4' }), 5);
  expect(text).toMatch(/OpLoopMerge %done %\d+ DontUnroll\n/);
  expect(remarks).toEqual([]);
});

it('unrolls a loop of one block that tests at its end', () => {
  const loop = `
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %int %int_0 %entry %next %loop
    %sum = OpPhi %int %n %entry %mixed %loop
    ${MIX}
    %next = OpIAdd %int %i %int_1
    %more = OpSLessThan %bool %next %trips
    OpLoopMerge %done %loop Unroll
    OpBranchConditional %more %loop %done
    %done = OpLabel
    OpStore %out_int %mixed`;
  expect(run(3, loop, 8).count('OpIMul')).toBe(4);
});

it.each([
  [2, { control: 'None' }, 'not-marked-unroll'],
  [2, { limit: '%n' }, 'unknown-trip-count'],
  [1, {}, 'factor-one'],
  [500_000, {}, 'too-many-trips'],
])('declines by %i with %j', (factor, options, remark) => {
  expect(run(factor, summing('', options), 1_000_000)).toMatchObject({ changed: false, remarks: [remark] });
});

it.each(['0', '-2', 'two'])('refuses the factor %s', (factor) => {
  expect(() => run(factor, '')).toThrow('needs a whole number of at least 1');
});
