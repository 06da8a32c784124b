/** A fragment shader that samples in a divergent branch and has an unused input. Every name in it is `name`. */
export function suspectShader(name = 'main') {
  const text = `"${name.replace(/["\\]/g, '\\$&')}"`;
  return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main ${text} %uv %idle %color
OpExecutionMode %main OriginUpperLeft
%file = OpString ${text}
OpName %main ${text}  OpName %uv ${text}  OpName %idle ${text}  OpName %tex ${text}
OpDecorate %uv Location 0  OpDecorate %idle Location 1  OpDecorate %color Location 0
OpDecorate %tex DescriptorSet 0  OpDecorate %tex Binding 0
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2  %vec4 = OpTypeVector %float 4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampled = OpTypeSampledImage %image
%in = OpTypePointer Input %vec2  %out = OpTypePointer Output %vec4  %handle = OpTypePointer UniformConstant %sampled
%uv = OpVariable %in Input  %idle = OpVariable %in Input  %color = OpVariable %out Output
%tex = OpVariable %handle UniformConstant
%zero = OpConstantNull %float  %black = OpConstantNull %vec4
%main = OpFunction %void None %fn
%entry = OpLabel
OpLine %file 3 0
%at = OpLoad %vec2 %uv  %x = OpCompositeExtract %float %at 0  %inside = OpFOrdGreaterThan %bool %x %zero
OpStore %color %black
OpSelectionMerge %end None  OpBranchConditional %inside %then %end
%then = OpLabel
OpLine %file 4 0
%t = OpLoad %sampled %tex  %texel = OpImageSampleImplicitLod %vec4 %t %at
OpStore %color %texel  OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
`;
}
