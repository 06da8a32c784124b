import type { ShaderParts } from '../../support/passes';

/** A rule that the evaluator cannot judge, because it concerns memory or images. */
export interface MemoryCase {
  parts: Partial<ShaderParts>;
  /** Code on which the rule fires, and what the module then holds. */
  fires: [main: string, result: RegExp][];
  nearMisses: string[];
}

const ARRAYS = {
  globals: `
    %undef = OpUndef %float
    %list = OpTypeArray %v4float %uint_4
    %cleared = OpConstantNull %list
    %local_list = OpTypePointer Function %list
    %twin = OpTypeArray %v4float %uint_4
    %third = OpTypeArray %v4float %uint_4
    %pair = OpTypeStruct %list %float
    %twin_pair = OpTypeStruct %twin %float
    %local_pair = OpTypePointer Function %pair`,
};

const IMAGES = {
  header: 'OpCapability ImageGatherExtended\nOpCapability MinLod',
  interface: '%texture %smp',
  globals: `
    %v2int = OpTypeVector %int 2
    %uv = OpConstantNull %v2float
    %none = OpConstantNull %v2int
    %step = OpConstantComposite %v2int %int_0 %int_1
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %sampler = OpTypeSampler
    %combined = OpTypeSampledImage %image
    %p_image = OpTypePointer UniformConstant %image
    %p_sampler = OpTypePointer UniformConstant %sampler
    %texture = OpVariable %p_image UniformConstant
    %smp = OpVariable %p_sampler UniformConstant`,
};

const sampling = (access: string) => `
  %t = OpLoad %image %texture
  %s = OpLoad %sampler %smp
  %both = OpSampledImage %combined %t %s
  ${access}
  OpStore %out_v4float %texel`;

const element = (load: string, use = '') => `
  %var = OpVariable %local_list Function
  %at = OpAccessChain %local_v4float %var %int_2
  %whole = ${load}
  OpStore %var %cleared
  %part = OpCompositeExtract %float %whole 3
  OpStore %out_float %part
  ${use}`;

const converted = (from: string, rest: string) => `
  %var = OpVariable %local_pair Function
  %original = OpLoad %pair %var
  %list_of = OpCompositeExtract %list %original 0
  %copy = OpCopyLogical ${from}
  ${rest}`;

export const MEMORY_CASES: Record<string, MemoryCase> = {
  'store-of-undef': {
    parts: ARRAYS,
    fires: [['OpStore %out_float %undef', /OpLabel\s+OpReturn/]],
    nearMisses: ['OpStore %out_float %undef Volatile'],
  },
  'empty-access-chain': {
    parts: {},
    fires: [['%at = OpAccessChain %output_float %out_float\nOpStore %at %float_1', /OpStore %out_float %float_1/]],
    nearMisses: ['%at = OpAccessChain %output_float %out_v4float %int_0\nOpStore %at %float_1'],
  },
  'narrow-load': {
    parts: ARRAYS,
    fires: [
      [
        element('OpLoad %v4float %at'),
        /%var %int_2 %uint_3\s+(%\d+) = OpLoad %float[^]*OpStore %var[^]*OpStore %out_float \1/,
      ],
    ],
    nearMisses: [
      element('OpLoad %v4float %at Volatile'),
      element('OpLoad %v4float %at Aligned 16'),
      element('OpLoad %v4float %at', 'OpStore %out_v4float %whole'),
    ],
  },
  'logical-copy-of-copy': {
    parts: ARRAYS,
    fires: [
      [
        converted('%twin_pair %original', '%back = OpCopyLogical %pair %copy\nOpStore %var %back'),
        /OpStore %var %original/,
      ],
      [converted('%twin %list_of', '%on = OpCopyLogical %third %copy'), /%on = OpCopyLogical %third %list_of/],
    ],
    nearMisses: [converted('%twin %list_of', '')],
  },
  'extract-of-logical-copy': {
    parts: ARRAYS,
    fires: [[converted('%twin_pair %original', '%part = OpCompositeExtract %float %copy 1'), /%float %original 1/]],
    nearMisses: [converted('%twin_pair %original', '%part = OpCompositeExtract %twin %copy 0')],
  },
  'image-of-sampled-image': {
    parts: IMAGES,
    fires: [
      [sampling('%i = OpImage %image %both\n%texel = OpImageFetch %v4float %i %step'), /OpImageFetch %v4float %t /],
    ],
    nearMisses: [sampling('%texel = OpImageSampleImplicitLod %v4float %both %uv')],
  },
  'constant-image-offset': {
    parts: IMAGES,
    fires: [
      [sampling('%texel = OpImageGather %v4float %both %uv %int_1 Offset %step'), /%int_1 ConstOffset %step/],
      [
        sampling('%texel = OpImageSampleExplicitLod %v4float %both %uv Grad|Offset %uv %uv %step'),
        /Grad\|ConstOffset %uv %uv %step/,
      ],
    ],
    nearMisses: [
      sampling(`%n = OpLoad %int %in_int
        %by = OpCompositeConstruct %v2int %n %n
        %texel = OpImageSampleExplicitLod %v4float %both %uv Lod|Offset %float_0 %by`),
    ],
  },
  'zero-image-offset': {
    parts: IMAGES,
    fires: [
      [sampling('%texel = OpImageSampleImplicitLod %v4float %both %uv ConstOffset %none'), /%both %uv\n/],
      [
        sampling('%texel = OpImageSampleImplicitLod %v4float %both %uv Bias|Offset|MinLod %float_1 %none %float_2'),
        /Bias\|MinLod %float_1 %float_2/,
      ],
    ],
    nearMisses: [sampling('%texel = OpImageSampleImplicitLod %v4float %both %uv Bias|ConstOffset %float_0 %step')],
  },
};
