import { shader } from '../../../support/passes';

const NAMES = [
  'twice',
  'doubled',
  'same',
  'unused',
  'local',
  'input',
  'kept',
  'isLow',
  'low',
  'i',
  'next',
  'out_int',
  'idle',
  'idler',
];

/**
 * `%doubled` is inlined into a loop that is unrolled, `%same` is an identity, `%unused` and the cycle of `%idle` are dead, and `%kept` reaches the
 * output only through a variable. The selection on `%isLow` stores in an arm, so it cannot become a select.
 */
export const STORY = shader({
  debug: NAMES.map((name) => `OpName %${name} "${name}"`).join('\n'),
  globals: '%fn_int = OpTypeFunction %int %int',
  main: `
    %local = OpVariable %local_int Function
    %input = OpLoad %int %in_int
    %same = OpIAdd %int %input %int_0
    %unused = OpIMul %int %input %input
    %kept = OpISub %int %same %int_3
    OpStore %local %kept
    %unnamed = OpLoad %float %in_float
    %scaled = OpFDiv %float %unnamed %float_3
    OpStore %out_float %scaled
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %int %int_0 %entry %next %latch
    %idle = OpPhi %int %int_0 %entry %idler %latch
    %more = OpSLessThan %bool %i %int_2
    OpLoopMerge %done %latch Unroll
    OpBranchConditional %more %body %done
    %body = OpLabel
    %call = OpFunctionCall %int %twice %input
    OpStore %out_int %call
    OpBranch %latch
    %latch = OpLabel
    %next = OpIAdd %int %i %int_1
    %idler = OpIAdd %int %idle %int_2
    OpBranch %loop
    %done = OpLabel
    %isLow = OpSLessThan %bool %input %int_4
    OpSelectionMerge %merged None
    OpBranchConditional %isLow %arm %merged
    %arm = OpLabel
    %low = OpLoad %int %local
    OpStore %out_int %low
    OpBranch %merged
    %merged = OpLabel
    %choice = OpPhi %float %float_1 %done %float_2 %arm
    OpStore %out_float %choice
    OpReturn`,
  functions: `
    %twice = OpFunction %int None %fn_int
    %x = OpFunctionParameter %int
    %start = OpLabel
    %doubled = OpShiftLeftLogical %int %x %int_1
    OpReturnValue %doubled
    OpFunctionEnd`,
});

export const STORY_FLAGS = [
  '--inline-entry-points-exhaustive',
  '--loop-unroll',
  '--simplify-instructions',
  '--if-conversion',
  '--eliminate-dead-code-aggressive',
  '--compact-ids',
];
