import { expect, it } from 'vitest';
import { PASSES } from '../../../src/core/pipeline/table';
import { optimized } from '../../support/passes';

// No merge instructions, a cycle with two entries, two returns, and a pointer that is cast and offset.
const KERNEL = `
  OpCapability Kernel
  OpCapability Addresses
  OpMemoryModel Physical32 OpenCL
  OpEntryPoint Kernel %main "main"
  %void = OpTypeVoid
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  %pair = OpTypeStruct %uint %uint
  %local = OpTypePointer Function %uint
  %local_pair = OpTypePointer Function %pair
  %global = OpTypePointer CrossWorkgroup %uint
  %fn_main = OpTypeFunction %void %global %uint
  %fn_count = OpTypeFunction %uint %uint

  %count = OpFunction %uint None %fn_count
  %limit = OpFunctionParameter %uint
  %start = OpLabel
  %i = OpVariable %local Function %one
  %small = OpULessThan %bool %limit %one
  OpBranchConditional %small %add %double
  %add = OpLabel
  %a = OpLoad %uint %i
  %added = OpIAdd %uint %a %one
  OpStore %i %added
  %a_over = OpUGreaterThan %bool %added %limit
  OpBranchConditional %a_over %early %double
  %double = OpLabel
  %b = OpLoad %uint %i
  %doubled = OpIAdd %uint %b %b
  OpStore %i %doubled
  %b_over = OpUGreaterThan %bool %doubled %limit
  OpBranchConditional %b_over %late %add
  %early = OpLabel
  OpReturnValue %added
  %late = OpLabel
  OpReturnValue %doubled
  OpFunctionEnd

  %main = OpFunction %void None %fn_main
  %out = OpFunctionParameter %global
  %n = OpFunctionParameter %uint
  %entry = OpLabel
  %both = OpVariable %local_pair Function
  %result = OpFunctionCall %uint %count %n
  %second = OpInBoundsAccessChain %local %both %one
  OpStore %second %result
  %first = OpBitcast %local %both
  %beyond = OpInBoundsPtrAccessChain %local %first %one
  %seen = OpLoad %uint %beyond
  OpStore %out %seen
  OpReturn
  OpFunctionEnd`;

it.each(['-O', '-Os'])('%s inlines and promotes unstructured code, and keeps memory that a cast reaches', (flag) => {
  const { count, text } = optimized(flag, KERNEL);
  expect([count('OpFunctionCall'), count('OpVariable'), count('OpBranchConditional')]).toEqual([0, 1, 3]);
  expect(text).toContain('OpStore %second');
});

it.each(PASSES.filter(({ parameter }) => !parameter?.isRequired).map(({ name }) => name))(
  '--%s keeps a kernel valid',
  (name) => {
    expect(optimized(`--${name}`, KERNEL).count('OpStore')).toBeGreaterThanOrEqual(2);
  },
);
