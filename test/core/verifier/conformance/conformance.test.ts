import { describe, expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { verify } from '../../../../src/core/verifier';
import { LENIENT } from '../../../../src/core/verifier/problems';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { accepts, rejects, type Fixture } from '../faults';

const VULKAN = { env: 'vulkan1.1', options: { targetEnv: 'vulkan1.1' } };
const bound = (variable: string) => `OpDecorate ${variable} DescriptorSet 0; OpDecorate ${variable} Binding 0`;

/** A module without the inputs and outputs of the usual fixture, which Vulkan would refuse. */
function bare({
  stage = 'GLCompute',
  modes = 'LocalSize 1 1 1',
  model = 'GLSL450',
  ...parts
}: Fixture & { stage?: string; modes?: string; model?: string }) {
  const { header = '', decorations = '', globals = '', main = '', functions = '' } = parts;
  const source = `OpCapability Shader; ${header}; OpMemoryModel Logical ${model}
    OpEntryPoint ${stage} %main "main" ${parts.interface ?? ''}
    ${modes ? `OpExecutionMode %main ${modes}` : ''}; ${decorations}
    %void = OpTypeVoid; %fn = OpTypeFunction %void; %float = OpTypeFloat 32; %int = OpTypeInt 32 1; %bool = OpTypeBool
    %v2 = OpTypeVector %float 2; %v3 = OpTypeVector %float 3; %v4 = OpTypeVector %float 4; %v2i = OpTypeVector %int 2
    %f = OpConstant %float 1; %uv = OpConstantNull %v2; %uvw = OpConstantNull %v3; %xy = OpConstantNull %v2i
    %i0 = OpConstant %int 0; %i1 = OpConstant %int 1; %i2 = OpConstant %int 2; ${globals}
    %main = OpFunction %void None %fn; %entry = OpLabel; ${main}; OpReturn; OpFunctionEnd; ${functions}`;
  return { source, env: parts.env, options: parts.options };
}

const FRAGMENT = { stage: 'Fragment', modes: 'OriginUpperLeft' };

describe('the capabilities and versions of operands', () => {
  rejects('a decoration without its capability', 'NonUniform', 'needs the capability ShaderNonUniform', {
    env: 'spv1.5',
    header: '[[OpCapability ShaderNonUniform|]]',
    decorations: 'OpDecorate %int_1 NonUniform',
  });
  rejects(
    'a capability that is newer than the module',
    'ShaderNonUniform',
    'SPIR-V 1.5 or SPV_EXT_descriptor_indexing',
    {
      header: 'OpCapability ShaderNonUniform; [[OpExtension "SPV_EXT_descriptor_indexing"|]]',
    },
  );
  rejects('a decoration that is older than the module', 'BufferBlock', 'SPIR-V 1.3 or older', {
    env: 'spv1.4',
    decorations: 'OpDecorate %s [[Block|BufferBlock]]',
    globals: '%s = OpTypeStruct %int',
  });
  rejects('an image format without its capability', '%image', 'StorageImageExtendedFormats', {
    globals: '%image = OpTypeImage %float 2D 0 0 0 2 [[Rgba8|Rg8]]',
  });
  rejects('a small type without its capability', '%short', 'needs the capability Int16', {
    header: '[[OpCapability StoragePushConstant16|]]',
    globals: '%short = OpTypeInt 16 1',
  });
  rejects('a small type in storage that the capability is not for', '%v =', 'StorageInputOutput16', {
    header: 'OpCapability [[StorageInputOutput16|StoragePushConstant16]]',
    globals: '%half = OpTypeFloat 16; %p = OpTypePointer Input %half; %v = OpVariable %p Input',
  });
  rejects('interpolation without its capability', '%x =', 'InterpolationFunction', {
    header: '[[OpCapability InterpolationFunction|]]',
    main: '%x = OpExtInst %float %glsl InterpolateAtCentroid %in_float; OpReturn',
  });
  accepts('ClipDistance without its capability', {
    decorations: 'OpMemberDecorate %s 0 BuiltIn ClipDistance',
    globals: '%a = OpTypeArray %float %uint_1; %s = OpTypeStruct %a',
  });
});

describe('stages', () => {
  const helper = (code: string) => `%helper = OpFunction %void None %fn; %start = OpLabel; ${code}; OpFunctionEnd`;
  const call = '%call = OpFunctionCall %void %helper';
  const derivative = helper('%x = OpDPdx %float %f; OpReturn');

  rejects(
    'a discard that a compute shader calls',
    'OpKill',
    'the GLCompute entry point %main reaches it',
    bare({ main: `[[|${call}]]`, functions: helper('OpKill') }),
  );
  rejects(
    'a derivative without derivative groups',
    '%x =',
    'a DerivativeGroup mode',
    bare({
      header: 'OpCapability ComputeDerivativeGroupQuadsKHR; OpExtension "SPV_KHR_compute_shader_derivatives"',
      modes: 'LocalSize 2 2 1; [[OpExecutionMode %main DerivativeGroupQuadsKHR|]]',
      main: call,
      functions: derivative,
    }),
  );
  rejects(
    'a function that one of two stages may not call',
    '%x =',
    'the Vertex entry point %other',
    bare({
      ...FRAGMENT,
      interface: '; OpEntryPoint Vertex %other "main"',
      main: call,
      functions: `${derivative}; %other = OpFunction %void None %fn; %b = OpLabel; [[|%again = OpFunctionCall %void %helper]]; OpReturn; OpFunctionEnd`,
    }),
  );
  rejects(
    'shared memory in a fragment shader',
    'OpStore',
    'Workgroup storage needs a GLCompute',
    bare({
      ...VULKAN,
      ...FRAGMENT,
      globals: '%p = OpTypePointer [[Private|Workgroup]] %int; %v = OpVariable %p [[Private|Workgroup]]',
      main: 'OpStore %v %i1',
    }),
  );
  rejects(
    "another stage's built-in",
    '%x =',
    'FragCoord needs a Fragment stage',
    bare({
      ...VULKAN,
      stage: '[[Fragment|GLCompute]]',
      modes: '[[OriginUpperLeft|LocalSize 1 1 1]]',
      interface: '%v',
      decorations: 'OpDecorate %v BuiltIn FragCoord',
      globals: '%p = OpTypePointer Input %v4; %v = OpVariable %p Input',
      main: '%x = OpLoad %v4 %v',
    }),
  );
  rejects(
    "another stage's mode",
    'EarlyFragmentTests',
    'is for a Fragment stage',
    bare({ modes: '[[LocalSize 1 1 1|EarlyFragmentTests]]' }),
  );
  rejects(
    'a fragment shader without an origin',
    'OpEntryPoint',
    'needs the mode OriginUpperLeft',
    bare({ stage: 'Fragment', modes: '[[OriginUpperLeft|DepthLess]]' }),
  );
  rejects(
    'recursion in Vulkan',
    '%helper =',
    'is recursive',
    bare({ ...VULKAN, main: call, functions: helper('[[|%self = OpFunctionCall %void %helper]]; OpReturn') }),
  );
});

describe('images', () => {
  const access = (type: string, code: string, header = '') =>
    bare({
      ...FRAGMENT,
      header,
      globals: `%image = OpTypeImage %float ${type} Unknown; %both = OpTypeSampledImage %image
        %p = OpTypePointer UniformConstant %both; %v = OpVariable %p UniformConstant`,
      main: `%s = OpLoad %both %v; %t = OpImage %image %s; %x = ${code}`,
    });
  const PLAIN = '2D 0 0 0 1';
  const sample = 'OpImageSampleImplicitLod %v4 %s';
  const cases = [
    ['a coordinate without its layer', 'but needs 3', '2D 0 1 0 1', `${sample} [[%uvw|%uv]]`],
    ['a coordinate without its divisor', 'but needs 3', PLAIN, 'OpImageSampleProjImplicitLod %v4 %s [[%uvw|%uv]]'],
    ['Lod on implicit sampling', 'this Lod operand', PLAIN, `${sample} %uv [[Bias|Lod]] %f`],
    [
      'a gradient of the wrong size',
      'needs 2 components',
      PLAIN,
      'OpImageSampleExplicitLod %v4 %s %uv Grad %uv [[%uv|%uvw]]',
    ],
    ['an offset on a cube', 'is a cube', '[[2D|Cube]] 0 0 0 1', `${sample} %uvw ConstOffset %xy`],
    ['a float level of a fetch', 'must be an integer', PLAIN, 'OpImageFetch %v4 %t %xy Lod [[%i0|%f]]'],
    [
      'a multisampled fetch without a sample',
      'needs the Sample operand',
      '2D 0 0 1 1',
      'OpImageFetch %v4 %t %xy [[Sample %i0|]]',
    ],
    ['sampling a multisampled image', 'multisampled', '2D 0 0 [[0|1]] 1', `${sample} %uv`],
    ['a texel of another type', 'the image holds f32', PLAIN, 'OpImageSampleDrefImplicitLod [[%float|%int]] %s %uv %f'],
    ['a gather from a volume', 'a 3D image', '[[Cube|3D]] 0 0 0 1', 'OpImageGather %v4 %s %uvw %i0'],
  ];
  for (const [title, message, type, code] of cases) rejects(title, '%x =', message, access(type, code));
  rejects(
    'a size of the wrong size',
    '%x =',
    'must yield 2',
    access(PLAIN, 'OpImageQuerySizeLod [[%v2i|%int]] %t %i0', 'OpCapability ImageQuery'),
  );
});

describe('memory', () => {
  const access = (main: string, globals = '') =>
    bare({
      env: 'spv1.5',
      header: 'OpCapability VulkanMemoryModel',
      model: 'Vulkan',
      interface: '%v',
      globals: `%pair = OpTypeArray %int %i2; %p = OpTypePointer Workgroup %pair; %v = OpVariable %p Workgroup
        %element = OpTypePointer Workgroup %int; %local = OpTypePointer Function %int; ${globals}`,
      main: `%own = OpVariable %local Function; %at = OpAccessChain %element %v %i0; ${main}`,
    });
  const load = '%x = OpLoad %int';
  // A choice ends at its first bar, so the masks that have one are written as numbers.
  const [visible, available] = ['!0x30', '!0x28'];
  const cases = [
    ['visibility of private memory', 'needs NonPrivatePointer', `${load} %at [[${visible}|MakePointerVisible]] %i2`],
    ['availability on a load', 'a pointer that is written', `${load} %at [[${visible}|${available}]] %i2`],
    ['the Device scope without its capability', 'DeviceScope', `${load} %at ${visible} [[%i2|%i1]]`],
    ['a non-private local', 'not for Function storage', `${load} [[%at|%own]] NonPrivatePointer`],
    ['an odd alignment', 'not a power of two', `${load} %at Aligned [[4|3]]`],
    ['a negative index', 'is negative', '%x = OpAccessChain %element %v [[%i1|%k]]', '%k = OpConstant %int -1'],
    ['an atomic on a local', 'Function storage', '%x = OpAtomicLoad %int [[%at|%own]] %i2 %i0'],
    ['two orders', 'more than one order', '%x = OpAtomicLoad %int %at %i2 %k', '%k = OpConstant %int [[258|262]]'],
    ['a load that releases', 'cannot release', '%x = OpAtomicLoad %int %at %i2 %k', '%k = OpConstant %int [[258|260]]'],
  ];
  for (const [title, message, main, globals] of cases) rejects(title, '%x =', message, access(main, globals));
  rejects('a boolean in a buffer', '%v =', 'cannot hold a boolean', {
    globals: '%s = OpTypeStruct [[%int|%bool]]; %p = OpTypePointer Uniform %s; %v = OpVariable %p Uniform',
  });
});

describe('decorations', () => {
  rejects('fast math that may not contract', 'FPFastMathMode', 'cannot both decorate %x', {
    header: 'OpCapability FloatControls2; OpExtension "SPV_KHR_float_controls2"',
    decorations: 'OpDecorate %x FPFastMathMode None; OpDecorate [[%y|%x]] NoContraction',
    main: '%x = OpFAdd %float %float_1 %float_1; %y = OpFAdd %float %x %x; OpReturn',
  });
  const rounded = (target: string, use: string) => ({
    header: 'OpCapability Float16; OpCapability StorageInputOutput16',
    interface: '%v',
    decorations: `OpDecorate ${target} FPRoundingMode RTZ`,
    globals: '%half = OpTypeFloat 16; %p = OpTypePointer Output %half; %v = OpVariable %p Output',
    main: `%sum = OpFAdd %float %float_1 %float_1; %x = OpFConvert %half %sum; OpStore %v %x; ${use}; OpReturn`,
  });
  rejects('a rounded sum', 'FPRoundingMode', 'is for an OpFConvert', rounded('[[%x|%sum]]', ''));
  rejects(
    'arithmetic on a rounded value',
    'FPRoundingMode',
    'only be stored',
    rounded('%x', '[[|%y = OpFAdd %half %x %x]]'),
  );
  rejects('a binding of a member', 'OpMemberDecorate', 'not for a member', {
    decorations: 'OpMemberDecorate %s 0 [[Offset|Binding]] 0',
    globals: '%s = OpTypeStruct %int',
  });
  rejects('a block in a block', '%outer =', 'holds another block', {
    decorations: 'OpDecorate %outer Block; [[|OpDecorate %s Block]]',
    globals: '%s = OpTypeStruct %int; %outer = OpTypeStruct %s',
  });
  rejects(
    'two outputs at one place',
    '%b =',
    'both at location 0',
    bare({
      ...VULKAN,
      ...FRAGMENT,
      interface: '%a %b',
      decorations: 'OpDecorate %a Location 0; OpDecorate %b Location 0; OpDecorate %b Index [[1|0]]',
      globals: '%p = OpTypePointer Output %v4; %a = OpVariable %p Output; %b = OpVariable %p Output',
    }),
  );
});

describe('block layout', () => {
  /** A block of a float and, at `offset`, a member of `type`. */
  const block = (storage: string, type: string, offset: string, stride: string, options = {}) =>
    bare({
      env: 'vulkan1.0',
      options: { targetEnv: 'vulkan1.0', ...options },
      decorations: `OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0; OpMemberDecorate %s 1 Offset ${offset}
        ${stride}; ${storage === 'Uniform' ? bound('%v') : ''}`,
      globals: `%array = OpTypeArray %float %i2; %matrix = OpTypeMatrix %v3 2; %s = OpTypeStruct %float ${type}
        %p = OpTypePointer ${storage} %s; %v = OpVariable %p ${storage}`,
    });
  const stride = (bytes: string) => `OpDecorate %array ArrayStride ${bytes}`;
  const columns = (bytes: string) => `OpMemberDecorate %s 1 ColMajor; OpMemberDecorate %s 1 MatrixStride ${bytes}`;
  const scalar = { scalarBlockLayout: true };

  rejects(
    'an array without a stride',
    '%s =',
    'needs an ArrayStride',
    block('PushConstant', '%array', '4', `[[${stride('4')}|]]`),
  );
  rejects(
    'a tight array in a uniform buffer',
    '%s =',
    'not a multiple of 16',
    block('Uniform', '%array', '16', stride('[[16|4]]')),
  );
  accepts(
    'that array in the standard layout',
    block('Uniform', '%array', '4', stride('4'), { uniformBufferStandardLayout: true }),
  );
  rejects('a vector that is aligned as a scalar', '%s =', 'offset 4', block('Uniform', '%v3', '[[16|4]]', ''));
  rejects(
    'a straddle in the relaxed layout',
    '%s =',
    'straddles',
    block('Uniform', '%v3', '[[4|8]]', '', { relaxBlockLayout: true }),
  );
  rejects(
    'a straddle in Vulkan 1.1',
    '%s =',
    'straddles',
    block('Uniform', '%v3', '[[4|8]]', '', { targetEnv: 'vulkan1.1' }),
  );
  rejects(
    'an overlap in the scalar layout',
    '%s =',
    'the bytes up to 4',
    block('Uniform', '%v3', '[[8|0]]', '', scalar),
  );
  rejects(
    'columns that overlap',
    '%s =',
    'a column takes 12 bytes',
    block('Uniform', '%matrix', '4', columns('[[12|8]]'), scalar),
  );
  accepts('any layout on request', block('Uniform', '%array', '1', '', { skipBlockLayout: true }));
  accepts('any layout outside Vulkan', block('Uniform', '%array', '1', '', { targetEnv: 'spv1.0' }));

  const shared = (offset: string, options: object) =>
    bare({
      env: 'vulkan1.2',
      options: { targetEnv: 'vulkan1.2', ...options },
      header: 'OpCapability WorkgroupMemoryExplicitLayoutKHR; OpExtension "SPV_KHR_workgroup_memory_explicit_layout"',
      decorations: `OpDecorate %s Block; OpMemberDecorate %s 0 Offset ${offset}`,
      globals: '%s = OpTypeStruct %v3; %p = OpTypePointer Workgroup %s; %v = OpVariable %p Workgroup',
    });
  rejects("a scalar Workgroup block under the buffers' switch", '%s =', 'straddles', shared('[[4|8]]', scalar));
  accepts('that block under its own switch', shared('8', { workgroupScalarBlockLayout: true }));

  it('does not keep a module from being run or analysed', () => {
    const { source, options } = block('Uniform', '%v3', '8', '');
    const ir = parseModule(assemble(source.replaceAll(';', '\n'), options).words);
    expect(verify(ir, options)).toHaveLength(1);
    expect(verify(ir, { ...options, ...LENIENT })).toEqual([]);
  });
});

rejects(
  'two branches that excuse each other from a merge',
  '%false %x %y',
  'needs an OpSelectionMerge',
  `OpSelectionMerge %m None; OpBranchConditional %true %l %r; %l = OpLabel; OpBranchConditional %true [[%m|%y]] %x
    %r = OpLabel; OpBranchConditional %false [[%m|%x]] %y
    %x = OpLabel; OpBranch %m; %y = OpLabel; OpBranch %m; %m = OpLabel; OpReturn`,
);
