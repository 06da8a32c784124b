import { describe, expect, test } from 'vitest';
import { HeaderWord, versionText } from '../../../src/core/spirv/binary';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { refusal } from './support';

const versionOf = (text: string, targetEnv?: string) =>
  versionText(assemble(text, { targetEnv }).words[HeaderWord.Version]);

const VALUES = `%bool = OpTypeBool %v2bool = OpTypeVector %bool 2 %int = OpTypeInt 32 0 %v2int = OpTypeVector %int 2
  %struct = OpTypeStruct %int %ptr = OpTypePointer CrossWorkgroup %int %one = OpConstant %int 1
  %b = OpUndef %bool %bb = OpUndef %v2bool %i = OpUndef %int %ii = OpUndef %v2int
  %input = OpVariable %p Input %private = OpVariable %p Private`;

describe('the version of a text', () => {
  test('is that of the target environment, whatever the text says', () => {
    expect(versionOf('; Version: 1.6\nOpCapability GroupNonUniform', 'vulkan1.0')).toBe('1.0');
    expect(versionOf('OpNop', 'vulkan1.1spv1.4')).toBe('1.4');
  });

  test('is that of the header comment, raised if the module needs more', () => {
    expect(versionOf('; SPIR-V\r\n; Version: 1.5\r\nOpCapability GroupNonUniform\n')).toBe('1.5');
    expect(versionOf('; Version: 1.1\nOpCapability GroupNonUniform')).toBe('1.3');
  });

  test('is not read from a later comment or a string', () => {
    expect(versionOf('OpSourceExtension "\n; Version: 1.4\n"\n; Version: 1.5\n')).toBe('1.0');
  });

  test('must exist', () => {
    expect(refusal(() => versionOf('\n; Version: 1.7\nOpNop'))).toBe(
      'line 2, column 1: SPIR-V 1.7 is not supported, only 1.0 to 1.6',
    );
  });

  test.each([
    ['1.1', 'OpModuleProcessed "x"', 'OpSourceExtension "x"'],
    ['1.2', 'OpExecutionModeId %f LocalSizeId %one %one %one', 'OpExecutionMode %f LocalSize 1 1 1'],
    ['1.4', 'OpLoopMerge %m %c Unroll|PeelCount 2', 'OpLoopMerge %m %c Unroll'],
    ['1.4', 'OpEntryPoint Vertex %f "f" %input %private', 'OpEntryPoint Vertex %f "f" %input'],
    ['1.4', '%x = OpSelect %v2int %b %ii %ii', '%x = OpSelect %v2int %bb %ii %ii'],
    ['1.4', '%x = OpSelect %struct %b %s %s', '%x = OpSelect %int %b %i %i'],
    ['1.4', 'OpCopyMemory %x %y Aligned 4 None', 'OpCopyMemory %x %y Aligned 4'],
    ['1.4', 'OpDecorate %private NonWritable', 'OpDecorate %input NonWritable'],
    ['1.4', '%x = OpSpecConstantOp %int UConvert %one', 'OpCapability Kernel %x = OpSpecConstantOp %int UConvert %one'],
    ['1.4', 'OpExtension "SPV_EXT_mesh_shader"', 'OpExtension "SPV_NV_mesh_shader"'],
    ['1.5', '%x = OpBitcast %ptr %ii', '%x = OpBitcast %ptr %i'],
    [
      '1.3',
      'OpEntryPoint Fragment %f "f" OpControlBarrier %one %one %one',
      'OpEntryPoint GLCompute %f "f" OpControlBarrier %one %one %one',
    ],
  ])('is %s for %s', (version, text, nearMiss) => {
    expect([versionOf(`${VALUES} ${text}`), versionOf(`${VALUES} ${nearMiss}`)]).toEqual([version, '1.0']);
  });

  test('is 1.5 for a broadcast from a lane that is not constant', () => {
    const broadcast = (lane: string) => versionOf(`${VALUES} %x = OpGroupNonUniformBroadcast %int %one %i ${lane}`);
    expect([broadcast('%i'), broadcast('%one')]).toEqual(['1.5', '1.3']);
  });

  test.each([
    ['1.3', '%x = OpTypePointer StorageBuffer %int', 'SPV_KHR_storage_buffer_storage_class'],
    ['1.5', 'OpCapability ShaderNonUniform OpDecorate %i NonUniform', 'SPV_EXT_descriptor_indexing'],
    ['1.6', 'OpCapability DemoteToHelperInvocation OpDemoteToHelperInvocation', 'SPV_EXT_demote_to_helper_invocation'],
    ['1.6', '%x = OpExtInstImport "NonSemantic.DebugPrintf"', 'SPV_KHR_non_semantic_info'],
  ])('is %s for %s, unless %s is declared', (version, text, extension) => {
    expect([versionOf(text), versionOf(`${text} OpExtension "${extension}"`)]).toEqual([version, '1.0']);
  });

  test('is not lowered by an extension that is older than the instruction', () => {
    expect(versionOf('OpExtension "SPV_KHR_variable_pointers" %x = OpPtrDiff %int %p %q')).toBe('1.4');
  });
});
