import { expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';
import { BUFFER, forLoop, UNKNOWNS } from '../../../support/snippets';

const run = (main: string) =>
  optimized('--loop-invariant-code-motion', shader({ ...BUFFER, main: `${UNKNOWNS} ${main}\nOpReturn` }));

it('hoists a chain of invariants, and not what uses the counter', () => {
  const { block } = run(forLoop('%a = OpIMul %int %n %n\n%b = OpIAdd %int %a %n\n%e = OpIAdd %int %b %i'));
  expect(block('%entry').slice(-3)).toEqual(['%a = OpIMul %int %n %n', '%b = OpIAdd %int %a %n', 'OpBranch %header']);
  expect(block('%body')[0]).toBe('%e = OpIAdd %int %b %i');
});

it('hoists out of as many loops as it can', () => {
  const inner = forLoop('%a = OpIMul %int %n %n\n%b = OpIAdd %int %a %outer')
    .replace(/%(header|i|next|continue|more|done|body)\b/g, '%inner_$1')
    .replace('%entry', '%body');
  const { block } = run(forLoop(`%outer = OpIMul %int %i %i ${inner}`));
  expect(block('%entry')).toContain('%a = OpIMul %int %n %n');
  expect(block('%body')).toContain('%b = OpIAdd %int %a %outer');
});

it('hoists a division only from where it is sure to run', () => {
  const division = '%a = OpSDiv %int %int_4 %n';
  expect(run(forLoop('', { phis: division })).block('%entry')).toContain(division);
  const guarded = run(forLoop(division));
  expect([guarded.changed, guarded.remarks]).toEqual([false, ['guarded-invariant']]);
});

it('leaves a load of writable memory and a derivative', () => {
  const code =
    '%p = OpAccessChain %storage_int %buffer %int_0 %int_0\n%a = OpLoad %int %p\n%slope = OpDPdx %float %float_1';
  expect(run(forLoop('OpStore %p %i', { phis: code })).block('%header')).toEqual(
    expect.arrayContaining(code.split('\n').slice(1)),
  );
});

it('makes a preheader where the header is a merge block', () => {
  const { text } = run(`
    OpSelectionMerge %loop None
    OpBranchConditional %c %then %loop
    %then = OpLabel
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %int %int_0 %entry %int_1 %then %a %loop
    %a = OpIMul %int %n %n
    OpLoopMerge %done %loop None
    OpBranchConditional %d %loop %done
    %done = OpLabel`);
  expect(text).toMatch(
    /OpSelectionMerge (%\d+) None[^]*\1 = OpLabel\n%\d+ = OpPhi %int %int_0 %entry %int_1 %then\n%a = OpIMul/,
  );
});
