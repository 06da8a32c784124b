import { expect, it } from 'vitest';
import { verifyBehaviour } from '../../../../src/core';

const evaluation = (decorations: string, element: string, path: string) => `OpCapability Tessellation
  OpMemoryModel Logical GLSL450  OpEntryPoint TessellationEvaluation %main "main" %in %out
  OpExecutionMode %main Triangles  OpDecorate %out Location 0  ${decorations}
  %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %v4 = OpTypeVector %float 4
  %int = OpTypeInt 32 1  %c0 = OpConstant %int 0  %c1 = OpConstant %int 1  %c3 = OpConstant %int 3
  %Vertex = OpTypeStruct %v4  %all = OpTypeArray ${element} %c3
  %p_all = OpTypePointer Input %all  %p_in = OpTypePointer Input %v4  %p_out = OpTypePointer Output %v4
  %in = OpVariable %p_all Input  %out = OpVariable %p_out Output
  %main = OpFunction %void None %fn  %entry = OpLabel
  %p = OpAccessChain %p_in %in ${path}  %x = OpLoad %v4 %p  OpStore %out %x  OpReturn  OpFunctionEnd`;

it('takes an array of positions for the positions in an array of blocks', () => {
  const loose = evaluation('OpDecorate %in BuiltIn Position', '%v4', '%c1');
  const inBlock = (vertex: string) =>
    evaluation('OpDecorate %Vertex Block  OpMemberDecorate %Vertex 0 BuiltIn Position', '%Vertex', `${vertex} %c0`);
  expect(verifyBehaviour(loose, inBlock('%c1')).verdict).toBe('same');
  expect(verifyBehaviour(loose, inBlock('%c0')).verdict).toBe('differs');
});
