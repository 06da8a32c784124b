import { expect, it } from 'vitest';
import { SPIRV_OPT_PASSES } from '../../../src/core/pipeline/spirv-opt-flags';
import { findPass, traitsOf } from '../../../src/core/pipeline/table';

it.each([
  ['freeze-spec-const', true, false],
  ['strip-reflect', true, false],
  ['relax-float-ops', true, false],
  ['compact-ids', false, true],
  ['canonicalize-ids', false, true],
  ['strip-debug', false, false],
  ['loop-fusion', false, false],
  ['no-such-pass', false, false],
])('knows the traits of %s', (name, ...expected) => {
  const { changesBehaviour = false, renumbersIds = false } = traitsOf(name);
  expect([changesBehaviour, renumbersIds]).toEqual(expected);
});

it("lists none of our passes among spirv-opt's own", () => {
  expect([...SPIRV_OPT_PASSES.keys()].filter(findPass)).toEqual([]);
});
