import { expect, it } from 'vitest';
import { assemble, optimize } from '../../../src/core';
import { shader } from '../../support/passes';

const OTHER = '%other = OpFunction %void None %fn_void\n%far = OpLabel\nOpReturn\nOpFunctionEnd';

it.each([
  ['OpBranch %int_1', /OpBranch names %\d+, which is no block of its function/],
  ['OpBranch %far', /OpBranch names %\d+, which is no block of its function/],
  ['OpSelectionMerge %true None\nOpReturn', /OpSelectionMerge names %\d+/],
  ['OpReturn\nOpReturn', /OpReturn is outside any block/],
  ['OpNop\n%next = OpLabel\nOpReturn', /block %\d+ has no terminator/],
  ['OpLoopMerge %end %end None\nOpBranch %end\n%end = OpLabel\nOpReturn', /a loop continues at its own merge block/],
])('refuses to run passes over %j even without validation', (main, cause) => {
  const source = shader({ main, functions: OTHER });
  expect(() => optimize(source, ['--skip-validation', '-O'])).toThrow(cause);
  expect(optimize(source, ['--skip-validation']).passes).toEqual([]);
});

it('names a bound that no flag can allow', () => {
  const words = new Uint32Array(assemble(shader({ main: 'OpReturn' })).slice().buffer);
  words[3] = 1e9;
  expect(() => optimize(words, ['--max-id-bound=2000000000'])).toThrow(/^word 3: the id bound 1000000000 is over/);
});
