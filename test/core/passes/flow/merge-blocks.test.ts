import { expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, ifElse, leaveIf, UNKNOWNS } from '../../../support/snippets';

const run = (main: string, parts: Partial<ShaderParts> = {}) => optimized('--merge-blocks', shader({ ...parts, main }));

it('joins a chain of blocks and resolves their phis', () => {
  const { block } = run(
    'OpBranch %a\n%b = OpLabel\nOpReturn\n%a = OpLabel\n%x = OpPhi %int %int_1 %entry\nOpBranch %e\n%e = OpLabel\nOpStore %out_int %x\nOpReturn',
  );
  expect(block('%entry')).toEqual(['OpStore %out_int %int_1', 'OpReturn']);
});

it('leaves a block with two predecessors', () => {
  expect(run(`${UNKNOWNS} ${ifElse('%c', '')}\nOpReturn`).changed).toBe(false);
});

it('makes the body the continue target, and renames it in phis', () => {
  const { block } = run(`${UNKNOWNS} ${forLoop('OpStore %out_int %i')}\nOpReturn`);
  expect(block('%header')).toEqual(
    expect.arrayContaining(['%i = OpPhi %int %int_0 %entry %next %body', 'OpLoopMerge %done %body None']),
  );
});

it('keeps a merge block apart from a continue target', () => {
  expect(run(`${UNKNOWNS} ${forLoop(ifElse('%c', ''))}\nOpReturn`).changed).toBe(false);
});

const loopWithTest = (test: string) => `${UNKNOWNS}
  OpBranch %loop
  %loop = OpLabel
  OpLoopMerge %done %continue None
  OpBranch %test
  %test = OpLabel
  ${test}
  %continue = OpLabel
  OpBranch %loop
  %done = OpLabel
  OpReturn`;

it('moves OpLoopMerge to the end of the joined header', () => {
  const { block } = run(loopWithTest('OpStore %out_int %n\nOpBranchConditional %c %continue %done'));
  expect(block('%loop')).toEqual([
    'OpStore %out_int %n',
    'OpLoopMerge %done %continue None',
    'OpBranchConditional %c %continue %done',
  ]);
});

it('does not give a loop header a second merge instruction, or pull convergent code out of a loop', () => {
  const breakAfter = (code: string) =>
    run(loopWithTest(`${leaveIf('last', '%c', `${code}\nOpBranch %done`)}\nOpBranch %continue`));
  expect(breakAfter('OpStore %out_int %n').block('%loop')).toEqual([
    'OpLoopMerge %last %continue None',
    'OpBranch %test',
  ]);
  const convergent = breakAfter('%slope = OpDPdx %float %float_1');
  expect([convergent.changed, convergent.remarks]).toEqual([false, ['convergent-code']]);
});

it('does not make a case the merge block of its switch', () => {
  const { changed } = run(`${UNKNOWNS}
    OpSelectionMerge %end None
    OpSwitch %n %case 1 %other
    %case = OpLabel
    OpBranch %end
    %other = OpLabel
    OpReturn
    %end = OpLabel
    OpReturn`);
  expect(changed).toBe(false);
});

it('ends a line marker where its block ended, unless another follows', () => {
  const joined = (marker: string) =>
    run(`OpLine %file 1 0\nOpBranch %next\n%next = OpLabel\n${marker}\nOpReturn`, {
      debug: '%file = OpString "a.frag"',
    }).block('%entry');
  expect(joined('')).toEqual(['OpLine %file 1 0', 'OpNoLine', 'OpReturn']);
  expect(joined('OpLine %file 2 0')).not.toContain('OpNoLine');
});
