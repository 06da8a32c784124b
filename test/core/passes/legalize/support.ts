import { expect } from 'vitest';
import { optimized, shader, type FixtureOptions, type ShaderParts } from '../../../support/passes';
import { spirvValComplaint } from '../../../support/spirv-val';

const LOCATIONS = ['in', 'out']
  .flatMap((side) => ['int', 'float', 'v4float'].map((type, i) => `OpDecorate %${side}_${type} Location ${i}`))
  .join('\n');

export const bound = (variable: string, binding: number) =>
  `OpDecorate ${variable} DescriptorSet 0\nOpDecorate ${variable} Binding ${binding}`;

/**
 * A shader for Vulkan with the images `%a` and `%b`, three more in `%images`, and the buffers `%buffer` and `%other`.
 * After the variables, `%i` is an input and `%maybe` depends on it. `%main` returns by itself.
 */
export function resourceShader({ variables = '', ...parts }: ShaderParts & { variables?: string }) {
  return shader({
    ...parts,
    debug: `${parts.debug ?? ''}\nOpName %a "a"\nOpName %b "b"\nOpName %images "images"`,
    decorations: `${LOCATIONS}
      OpDecorate %in_int Flat
      ${['%a', '%b', '%buffer', '%other', '%images'].map(bound).join('\n')}
      OpDecorate %words ArrayStride 4
      OpDecorate %Buffer Block
      OpMemberDecorate %Buffer 0 Offset 0
      ${parts.decorations ?? ''}`,
    globals: `
      %image = OpTypeImage %float 1D 0 0 0 1 Unknown
      %image3 = OpTypeArray %image %uint_3
      %words = OpTypeRuntimeArray %int
      %Buffer = OpTypeStruct %words
      %to_image = OpTypePointer UniformConstant %image
      %to_image3 = OpTypePointer UniformConstant %image3
      %to_buffer = OpTypePointer StorageBuffer %Buffer
      %to_word = OpTypePointer StorageBuffer %int
      %local_image = OpTypePointer Function %image
      %local_image3 = OpTypePointer Function %image3
      %a = OpVariable %to_image UniformConstant
      %b = OpVariable %to_image UniformConstant
      %images = OpVariable %to_image3 UniformConstant
      %buffer = OpVariable %to_buffer StorageBuffer
      %other = OpVariable %to_buffer StorageBuffer
      ${parts.globals ?? ''}`,
    header: `OpCapability Sampled1D\n${parts.header ?? ''}`,
    main: `${variables}\n%i = OpLoad %int %in_int\n%maybe = OpSLessThan %bool %i %int_2\n${parts.main}\nOpReturn`,
  });
}

export const fetch = (image: string) => `%texel = OpImageFetch %v4float ${image} %int_0\nOpStore %out_v4float %texel`;

export const branches = (then: string, otherwise = '') => `
  OpSelectionMerge %join None
  OpBranchConditional %maybe %then %else
  %then = OpLabel
  ${then}
  OpBranch %join
  %else = OpLabel
  ${otherwise}
  OpBranch %join
  %join = OpLabel`;

/** Runs flags over a module that is not yet legal. */
export function onHlsl(flags: string, source: string, options: FixtureOptions = {}) {
  return optimized(flags, source, { env: 'vulkan1.1', beforeHlslLegalization: true, ...options });
}

/** The same, for a result that must be legal. */
export function legalized(flags: string, source: string, options: FixtureOptions = {}) {
  const result = onHlsl(flags, source, options);
  expect(spirvValComplaint(result.words, options.env ?? 'vulkan1.1'), result.text).toBeUndefined();
  return result;
}
