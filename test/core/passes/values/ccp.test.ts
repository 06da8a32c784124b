import { expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';
import { forLoop, ifElse, UNKNOWNS } from '../../../support/snippets';

const stored = (main: string, globals = '') =>
  /OpStore %out_int (%\w+)/.exec(
    optimized('--ccp', shader({ globals, main: `${UNKNOWNS} ${main}\nOpStore %out_int %x\nOpReturn` })).text,
  )?.[1];

it('ignores the side that a computed condition never takes', () => {
  const choose = (operand: string) =>
    `\n%known = OpSLessThan %bool ${operand} %int_2 ${ifElse('%known', '')}\n%x = OpPhi %int %int_3 %then %n %else`;
  expect(stored(choose('%int_1'))).toBe('%int_3');
  expect(stored(choose('%n'))).toBe('%x');
});

it('sees through a phi of equal values only', () => {
  const join = (other: string) =>
    `${ifElse('%c', '%sum = OpIAdd %int %int_1 %int_2')}\n%x = OpPhi %int %sum %then ${other} %else`;
  expect(stored(join('%int_3'))).toBe('%int_3');
  expect(stored(join('%int_4'))).toBe('%x');
});

it('finds a value that a loop keeps, and not one that it changes', () => {
  const multiplyBy = (factor: string) =>
    forLoop(`%product = OpIMul %int %x ${factor}`, { phis: '%x = OpPhi %int %int_2 %entry %product %continue' });
  expect(stored(multiplyBy('%int_1'))).toBe('%int_2');
  expect(stored(multiplyBy('%int_3'))).toBe('%x');
});

it('revises a branch that looked constant on the first trip', () => {
  const body = `%first = OpIEqual %bool %i %int_0 ${ifElse('%first', '')}\n%seen = OpPhi %int %int_1 %then %int_2 %else`;
  expect(stored(forLoop(body, { phis: '%x = OpPhi %int %int_1 %entry %seen %continue' }))).toBe('%x');
});

it('follows a switch', () => {
  const main = `
    %selector = OpIAdd %int %int_1 %int_1
    OpSelectionMerge %join None
    OpSwitch %selector %join 2 %case
    %case = OpLabel
    OpBranch %join
    %join = OpLabel
    %x = OpPhi %int %n %entry %int_4 %case`;
  expect(stored(main)).toBe('%int_4');
});

it('does not fold a specialization constant', () => {
  expect(stored('\n%x = OpIAdd %int %tunable %int_1', '%tunable = OpSpecConstant %int 1')).toBe('%x');
});
