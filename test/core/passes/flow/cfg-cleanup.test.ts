import { expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';
import { ifElse, UNKNOWNS } from '../../../support/snippets';

it('removes unreachable blocks with the names and decorations of what they defined', () => {
  const { text } = optimized(
    '--cfg-cleanup',
    shader({
      debug: 'OpName %lost "lost"\nOpName %value "value"\nOpName %end "end"',
      decorations: 'OpDecorate %value RelaxedPrecision',
      main: `OpBranch %end
        %lost = OpLabel
        %value = OpLoad %float %in_float
        OpBranch %also_lost
        %also_lost = OpLabel
        OpStore %out_float %value
        OpBranch %end
        %end = OpLabel
        OpReturn`,
    }),
  );
  expect(text).not.toMatch(/lost|value|RelaxedPrecision/);
  expect(text).toContain('OpName %end "end"');
});

it('drops their entries from phis, whatever the values', () => {
  const { def } = optimized(
    '--cfg-cleanup',
    shader({
      main: `${UNKNOWNS}
        ${ifElse('%c', '').replace('%join = OpLabel', '%lost = OpLabel\n%own = OpIAdd %int %n %n\nOpBranch %join\n%join = OpLabel')}
        %x = OpPhi %int %int_1 %then %own %lost %n %else
        %y = OpPhi %int %int_1 %then %int_2 %else %int_3 %lost
        OpReturn`,
    }),
  );
  expect([def('%x'), def('%y')]).toEqual(['OpPhi %int %int_1 %then %n %else', 'OpPhi %int %int_1 %then %int_2 %else']);
});

const LOOP_THAT_RETURNS = `
  %loop = OpLabel
  OpLoopMerge %done %continue None
  OpBranch %body
  %body = OpLabel
  OpReturn
  %continue = OpLabel
  OpBranch %loop
  %done = OpLabel
  OpUnreachable`;

it('keeps the merge block and continue target that a live header names', () => {
  expect(optimized('--cfg-cleanup', shader({ main: `OpBranch %loop ${LOOP_THAT_RETURNS}` })).changed).toBe(false);
});

it('removes them with a header that is unreachable itself', () => {
  const { count } = optimized(
    '--cfg-cleanup',
    shader({ main: `OpReturn\n%lost = OpLabel\nOpBranch %loop ${LOOP_THAT_RETURNS}` }),
  );
  expect(count('OpLabel')).toBe(1);
});

it('gives a kept block an undefined value for one that a removed block defined', () => {
  const { block, count } = optimized(
    '--cfg-cleanup',
    shader({
      main: `${UNKNOWNS}
        OpSelectionMerge %join None
        OpBranchConditional %c %then %else
        %then = OpLabel
        OpReturn
        %else = OpLabel
        OpReturn
        %lost = OpLabel
        %own = OpIAdd %int %n %n
        OpBranch %join
        %join = OpLabel
        OpStore %out_int %own
        OpReturn`,
    }),
  );
  expect(block('%join')[0]).toMatch(/^OpStore %out_int %\d+$/);
  expect(count('OpUndef')).toBe(1);
});

it('handles an older module with OpSelectionMerge before a plain OpBranch', () => {
  const { def, block } = optimized(
    '--cfg-cleanup',
    shader({
      main: `OpSelectionMerge %join None
        OpBranch %else
        %then = OpLabel
        %lost = OpLoad %int %in_int
        OpBranch %join
        %else = OpLabel
        OpBranch %join
        %join = OpLabel
        %x = OpPhi %int %lost %then %int_1 %else
        OpStore %out_int %x
        OpReturn`,
    }),
    { skipValidation: true },
  );
  expect([def('%then'), def('%x')]).toEqual([undefined, 'OpPhi %int %int_1 %else']);
  expect(block('%entry')).toEqual(['OpSelectionMerge %join None', 'OpBranch %else']);
});
