/** Its colour is a quarter for each of COUNT trips. */
export const COUNTED_LOOP = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %colour
OpExecutionMode %main OriginUpperLeft
OpName %count "COUNT"  OpDecorate %count SpecId 7  OpDecorate %colour Location 0
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
%out = OpTypePointer Output %float  %colour = OpVariable %out Output
%zero = OpConstant %int 0  %one = OpConstant %int 1  %none = OpConstant %float 0  %quarter = OpConstant %float 0.25
%count = OpSpecConstant %int 1
%main = OpFunction %void None %fn
%entry = OpLabel  OpBranch %head
%head = OpLabel
%i = OpPhi %int %zero %entry %next %body  %sum = OpPhi %float %none %entry %more %body
%stays = OpSLessThan %bool %i %count
OpLoopMerge %done %body None  OpBranchConditional %stays %body %done
%body = OpLabel  %next = OpIAdd %int %i %one  %more = OpFAdd %float %sum %quarter  OpBranch %head
%done = OpLabel  OpStore %colour %sum  OpReturn
OpFunctionEnd
`;
