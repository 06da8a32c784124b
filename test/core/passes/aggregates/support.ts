import { shader, type ShaderParts } from '../../../support/passes';

const TYPES = `
%float3 = OpTypeArray %float %uint_3
%pair = OpTypeStruct %float %int
%nest = OpTypeStruct %pair %float3 %v4float
%local_float3 = OpTypePointer Function %float3
%local_pair = OpTypePointer Function %pair
%local_nest = OpTypePointer Function %nest
%floats = OpConstantComposite %float3 %float_1 %float_2 %float_3
`;

/** A shader with aggregate types. After the variables, `%x` is a float input and `%i` an int; `%main` returns by itself. */
export function aggregateShader({ variables = '', ...parts }: ShaderParts & { variables?: string }) {
  return shader({
    ...parts,
    globals: `${TYPES}\n${parts.globals ?? ''}`,
    main: `${variables}\n%x = OpLoad %float %in_float\n%i = OpLoad %int %in_int\n${parts.main}\nOpReturn`,
  });
}

/** `%ubo` is a block of a laid-out array, a laid-out struct that holds another, and a vector. */
export function block(storage = 'Uniform') {
  return {
    decorations: `
OpDecorate %laid3 ArrayStride 16
OpMemberDecorate %laid_inner 0 Offset 0
OpMemberDecorate %laid_inner 1 Offset 16
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpMemberDecorate %block 1 Offset 48
OpMemberDecorate %block 2 Offset 112
${storage === 'PushConstant' ? '' : 'OpDecorate %ubo DescriptorSet 0\nOpDecorate %ubo Binding 0'}`,
    globals: `
%laid3 = OpTypeArray %float %uint_3
%laid_inner = OpTypeStruct %float %laid3
%block = OpTypeStruct %laid3 %laid_inner %v4float
%to_block = OpTypePointer ${storage} %block
%to_inner = OpTypePointer ${storage} %laid_inner
%to_laid3 = OpTypePointer ${storage} %laid3
%to_float = OpTypePointer ${storage} %float
%ubo = OpVariable %to_block ${storage}`,
  };
}

export const SHADER_DEBUG_INFO = {
  header: 'OpExtension "SPV_KHR_non_semantic_info"\n%dbg = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
  debug: '%text = OpString "a"',
  globals: `
%uint_32 = OpConstant %uint 32
%source = OpExtInst %void %dbg DebugSource %text
%unit = OpExtInst %void %dbg DebugCompilationUnit %uint_1 %uint_4 %source %uint_2
%basic = OpExtInst %void %dbg DebugTypeBasic %text %uint_32 %uint_3 %uint_0
%local = OpExtInst %void %dbg DebugLocalVariable %text %basic %source %uint_1 %uint_1 %unit %uint_4
%plain = OpExtInst %void %dbg DebugExpression`,
};

export const OPENCL_DEBUG_INFO = {
  header: '%dbg = OpExtInstImport "OpenCL.DebugInfo.100"',
  debug: '%text = OpString "a"',
  globals: `
%uint_32 = OpConstant %uint 32
%source = OpExtInst %void %dbg DebugSource %text
%unit = OpExtInst %void %dbg DebugCompilationUnit 1 4 %source HLSL
%basic = OpExtInst %void %dbg DebugTypeBasic %text %uint_32 Float
%local = OpExtInst %void %dbg DebugLocalVariable %text %basic %source 1 1 %unit FlagIsLocal
%plain = OpExtInst %void %dbg DebugExpression`,
};

/** The operands of an instruction as `def` prints it, after its opcode and type. */
export function operands(instruction: string | undefined) {
  return instruction!.split(' ').slice(2);
}
