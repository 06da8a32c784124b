/** A fragment shader in which every id that is spelt with letters keeps its name. */
export function shader(body: string, { globals = '', functions = '' } = {}): string {
  const code = `
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %signature = OpTypeFunction %void
    %inPointer = OpTypePointer Input %int
    %outPointer = OpTypePointer Output %int
    %in = OpVariable %inPointer Input
    %out = OpVariable %outPointer Output
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    ${globals}
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %x = OpLoad %int %in
    ${body}
    OpFunctionEnd
    ${functions}`;
  const names = new Set([...code.matchAll(/%([a-z]+) =/gi)].map(([, name]) => `OpName %${name} "${name}"`));
  return `
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %in %out
    OpExecutionMode %main OriginUpperLeft
    ${[...names].join('\n')}
    OpDecorate %in Flat
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    ${code}`;
}

export const ADDS_ZERO = shader(`
  %sum = OpIAdd %int %x %zero
  %square = OpIMul %int %x %x
  OpStore %out %sum
  OpReturn`);

/** Inside a selection is another, whose second arm never runs. */
export const DEAD_ARM = shader(
  `
  %low = OpSLessThan %bool %x %one
  OpSelectionMerge %done None
  OpBranchConditional %low %inner %done
  %inner = OpLabel
  OpSelectionMerge %join None
  OpBranchConditional %yes %live %dead
  %live = OpLabel
  OpStore %out %x
  OpBranch %join
  %dead = OpLabel
  %lost = OpIAdd %int %x %one
  OpStore %out %lost
  OpBranch %join
  %join = OpLabel
  OpBranch %done
  %done = OpLabel
  OpReturn`,
  { globals: '%yes = OpConstantTrue %bool' },
);

export const NO_FUNCTIONS = `
  OpCapability Shader
  OpCapability Linkage
  OpMemoryModel Logical GLSL450
  %int = OpTypeInt 32 1
  %one = OpConstant %int 1`;

/** It uses an undefined id, branches to a value, names a merge block that is none, and has a block without an end. */
export const INVALID = shader(`
  %sum = OpIAdd %int %x %missing
  OpStore %nowhere %sum
  OpSelectionMerge %one None
  OpBranchConditional %x %open %sum
  %open = OpLabel
  %self = OpIAdd %int %self %self
  %spin = OpLabel
  OpLoopMerge %spin %entry None
  OpBranch %spin`);

/** One value with so many users. */
export function fanOut(count: number): string {
  return shader(`${'OpStore %out %x\n'.repeat(count)} OpReturn`);
}
