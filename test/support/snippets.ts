/** Gives `%n`, an unknown integer, and `%c` and `%d`, two unknown conditions. */
export const UNKNOWNS = `
%n = OpLoad %int %in_int
%c = OpSLessThan %bool %n %int_1
%d = OpSGreaterThan %bool %n %int_3`;

/** `for (%i = 0; %i < limit; %i++) { body }`, entered from `%entry` and left at `%done`. The body starts in `%body`. */
export function forLoop(body: string, { limit = '%n', control = 'None', phis = '' } = {}) {
  return `
OpBranch %header
%header = OpLabel
%i = OpPhi %int %int_0 %entry %next %continue
${phis}
%more = OpSLessThan %bool %i ${limit}
OpLoopMerge %done %continue ${control}
OpBranchConditional %more %body %done
%body = OpLabel
${body}
OpBranch %continue
%continue = OpLabel
%next = OpIAdd %int %i %int_1
OpBranch %header
%done = OpLabel`;
}

/** `if (condition) { whenTrue } else { whenFalse }` with the blocks `%then`, `%else` and `%join`. */
export function ifElse(condition: string, whenTrue: string, whenFalse = '', control = 'None') {
  return `
OpSelectionMerge %join ${control}
OpBranchConditional ${condition} %then %else
%then = OpLabel
${whenTrue}
OpBranch %join
%else = OpLabel
${whenFalse}
OpBranch %join
%join = OpLabel`;
}

/** `if (condition) { exit }`, where `exit` ends in a terminator. Code goes on in `%<name>_no`. */
export function leaveIf(name: string, condition: string, exit: string) {
  return `
OpSelectionMerge %${name}_no None
OpBranchConditional ${condition} %${name} %${name}_no
%${name} = OpLabel
${exit}
%${name}_no = OpLabel`;
}

/** A combined image sampler `%texture`, and a separate `%picture` and `%sampler`. */
export const TEXTURES = `
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%sampler_type = OpTypeSampler
%uniform_image = OpTypePointer UniformConstant %image
%uniform_sampled = OpTypePointer UniformConstant %sampled
%uniform_sampler = OpTypePointer UniformConstant %sampler_type
%texture = OpVariable %uniform_sampled UniformConstant
%picture = OpVariable %uniform_image UniformConstant
%sampler = OpVariable %uniform_sampler UniformConstant
%uv = OpConstantComposite %v2float %float_0 %float_1`;

/** A storage buffer `%buffer` that holds one array of integers. */
export const BUFFER = {
  decorations: `
OpDecorate %ints ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0`,
  globals: `
%ints = OpTypeArray %int %uint_4
%Buffer = OpTypeStruct %ints
%storage_Buffer = OpTypePointer StorageBuffer %Buffer
%storage_int = OpTypePointer StorageBuffer %int
%buffer = OpVariable %storage_Buffer StorageBuffer`,
};
