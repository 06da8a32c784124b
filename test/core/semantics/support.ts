import { optimized, shader, type ShaderParts } from '../../support/passes';

const DECORATIONS = `
OpDecorate %ints ArrayStride 4
${['First', 'Second'].map((name) => `OpDecorate %${name} Block\nOpMemberDecorate %${name} 0 Offset 0`).join('\n')}
OpDecorate %Constants Block
OpMemberDecorate %Constants 0 Offset 0
${['first', 'second', 'constants', 'texels', 'picture'].map((name) => `OpDecorate %${name} DescriptorSet 0`).join('\n')}
OpDecorate %first Binding 0
OpDecorate %constants Binding 2
OpDecorate %texels Binding 3
OpDecorate %picture Binding 4`;

const GLOBALS = `
%ints = OpTypeRuntimeArray %int
%v2int = OpTypeVector %int 2
%v4int = OpTypeVector %int 4
%corner = OpConstantNull %v2int
%First = OpTypeStruct %ints
%Second = OpTypeStruct %ints
%Constants = OpTypeStruct %int
%storage_First = OpTypePointer StorageBuffer %First
%storage_Second = OpTypePointer StorageBuffer %Second
%storage_int = OpTypePointer StorageBuffer %int
%uniform_Constants = OpTypePointer Uniform %Constants
%uniform_int = OpTypePointer Uniform %int
%Texels = OpTypeImage %int 2D 0 0 0 2 R32i
%Picture = OpTypeImage %int 2D 0 0 0 1 Unknown
%handle_Texels = OpTypePointer UniformConstant %Texels
%handle_Picture = OpTypePointer UniformConstant %Picture
%first = OpVariable %storage_First StorageBuffer
%second = OpVariable %storage_Second StorageBuffer
%constants = OpVariable %uniform_Constants Uniform
%texels = OpVariable %handle_Texels UniformConstant
%picture = OpVariable %handle_Picture UniformConstant`;

export const VULKAN_MODEL = {
  header: 'OpCapability VulkanMemoryModel\nOpExtension "SPV_KHR_vulkan_memory_model"',
  memoryModel: 'Vulkan',
};

export interface Parts extends ShaderParts {
  /** Of `%second`. */
  binding?: number;
}

/** Runs flags over a shader with two buffers, a uniform block and two images. `%p`, `%q` and `%u` point into the three. */
export function withResources(flags: string, { main, binding = 1, decorations = '', globals = '', ...rest }: Parts) {
  return optimized(
    flags,
    shader({
      ...rest,
      decorations: `${DECORATIONS}\nOpDecorate %second Binding ${binding}\n${decorations}`,
      globals: `${GLOBALS}\n${globals}`,
      main: `%p = OpAccessChain %storage_int %first %int_0 %int_0
        %q = OpAccessChain %storage_int %second %int_0 %int_0
        %u = OpAccessChain %uniform_int %constants %int_0
        ${main}
        OpReturn`,
    }),
  );
}

/** Goes round until `read` gives a `%value` other than 0. */
export function waitFor(read: string) {
  return `OpBranch %wait
    %wait = OpLabel
    ${read}
    %again = OpIEqual %bool %value %int_0
    OpLoopMerge %waited %wait None
    OpBranchConditional %again %wait %waited
    %waited = OpLabel`;
}
