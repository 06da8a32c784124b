import { describe, expect, it } from 'vitest';
import { accepts, diagnose, rejects, sourceOf, type Fixture } from '../faults';

const TYPES = `%long = OpTypeInt 64 1; %double = OpTypeFloat 64; %v2int = OpTypeVector %int 2; %v2bool = OpTypeVector %bool 2
  %mat2 = OpTypeMatrix %v2float 2; %mat2x4 = OpTypeMatrix %v4float 2; %mat4x2 = OpTypeMatrix %v2float 4
  %pair = OpTypeStruct %uint %uint; %twin = OpTypeStruct %uint %uint; %mixed = OpTypeStruct %float %int; %array = OpTypeArray %int %int_2
  %same_length = OpTypeArray %int %int_2; %equal_length = OpTypeArray %int %uint_2
  ${['long', 'double', 'v2int', 'v2bool', 'v2float', 'v4float', 'mat2', 'mat2x4', 'mat4x2', 'pair', 'twin', 'mixed', 'array'].map((type) => `%a_${type} = OpUndef %${type}`).join(';')}`;

function computing(code: string, env?: string): Fixture {
  return { header: 'OpCapability Int64; OpCapability Float64', globals: TYPES, main: `%x = ${code}; OpReturn`, env };
}

function rejectsEach(rows: [code: string, message: string, env?: string][]) {
  for (const [code, message, env] of rows) rejects(code, '%x =', message, computing(code, env));
}

describe('arithmetic', () => {
  rejectsEach([
    [
      'OpFAdd %float %float_1 [[%float_2|%int_2]]',
      'the type of %int_2 is i32, but OpFAdd needs the result type; the result is f32',
    ],
    ['[[OpIAdd|OpFAdd]] %int %int_1 %int_2', 'the result type of OpFAdd must be a float scalar or vector, not i32'],
    ['OpIAdd %int %int_1 [[%uint_2|%a_long]]', "the result's width"],
    ['OpBitwiseAnd %v2int %a_v2int [[%a_v2int|%int_1]]', 'component count'],
    ['OpUDiv %uint %uint_1 [[%uint_2|%int_2]]', 'the result type'],
    ['[[OpSMod|OpUMod]] %int %int_1 %int_2', 'unsigned'],
    ['OpIAddCarry [[%pair|%mixed]] %uint_1 %uint_2', 'two members of one type'],
    ['OpShiftLeftLogical %int %int_1 [[%a_long|%a_v2int]]', 'as many components'],
    ['OpBitFieldUExtract %v2int %a_v2int [[%uint_1|%a_v2int]] %int_1', 'an integer scalar'],
    ['OpBitCount %int [[%a_long|%float_1]]', 'an integer'],
    ['OpDot %float %a_v2float [[%a_v2float|%a_v4float]]', "the first operand's size"],
    ['OpVectorTimesScalar %v2float %a_v2float [[%float_1|%a_double]]', 'component type'],
    ['OpMatrixTimesScalar %mat2 %a_mat2 [[%float_1|%a_v2float]]', 'component type'],
    ['OpMatrixTimesVector %v4float %a_mat2x4 [[%a_v2float|%a_v4float]]', 'a component per column'],
    ['OpVectorTimesMatrix %v2float %a_v4float [[%a_mat2x4|%a_mat4x2]]', '%a_mat4x2 is mat4x2<f32>'],
    ['OpMatrixTimesMatrix %mat2 %a_mat4x2 [[%a_mat2x4|%a_mat2]]', 'a row per column'],
    ['OpOuterProduct %mat2x4 %a_v4float [[%a_v2float|%a_v4float]]', 'a row of the result'],
    ['OpTranspose %mat2x4 [[%a_mat4x2|%a_mat2x4]]', 'rows for columns'],
    ['OpDPdx %float [[%float_1|%a_v2float]]', 'the result type'],
  ]);
});

describe('logic and comparison', () => {
  rejectsEach([
    ['OpLogicalAnd %bool %true [[%false|%a_v2bool]]', 'the result type'],
    ['OpAny %bool [[%a_v2bool|%true]]', 'a boolean vector'],
    ['OpSLessThan %bool %int_1 [[%uint_1|%a_long]]', "the first operand's width"],
    ['OpFOrdEqual [[%v2bool|%bool]] %a_v2float %a_v2float', 'as many components'],
    ['OpFOrdLessThan %bool %float_1 [[%float_2|%a_double]]', "the first operand's type"],
    ['OpSelect %int %true %int_1 [[%int_2|%uint_2]]', 'the result type'],
    ['OpSelect %int [[%true|%a_v2bool]] %int_1 %int_2', 'a boolean scalar'],
    ['OpSelect %v2int [[%a_v2bool|%true]] %a_v2int %a_v2int', 'scalar condition needs SPIR-V 1.4'],
    ['OpSelect [[%int %true %int_1 %int_1|%pair %true %a_pair %a_pair]]', 'OpSelect on struct %pair needs SPIR-V 1.4'],
  ]);
  accepts('a select of structs in SPIR-V 1.4', computing('OpSelect %pair %true %a_pair %a_pair', 'spv1.4'));
  accepts(
    'a scalar condition for vectors in SPIR-V 1.4',
    computing('OpSelect %v2int %true %a_v2int %a_v2int', 'spv1.4'),
  );
});

describe('conversions', () => {
  rejectsEach([
    ['OpConvertFToU [[%uint|%int]] %float_1', 'unsigned'],
    ['OpConvertSToF %float [[%uint_1|%float_1]]', 'an integer'],
    ['OpSConvert %int [[%a_long|%uint_1]]', 'another width'],
    ['OpFConvert %float [[%a_double|%float_1]]', 'another width'],
    ['OpBitcast %long [[%a_v2float|%float_1]]', 'as many bits'],
  ]);
});

describe('composites', () => {
  rejectsEach([
    ['OpCompositeConstruct %v4float %a_v2float %float_1 [[%float_2|]]', 'make 3 components'],
    ['OpCompositeConstruct %v2float [[%float_1 %float_2|%a_v2float]]', 'at least two operands'],
    ['OpCompositeConstruct %mixed %float_1 [[%int_1|%uint_1]]', 'its place in the result is i32'],
    ['OpCompositeConstruct %array %int_1 [[%int_1|]]', 'takes 2 constituents, not 1'],
    ['OpCompositeExtract %float %a_mat2x4 [[1 3|3 1]]', 'no element at index 3'],
    ['OpCompositeExtract %int %a_mixed [[1|0]]', 'the extracted element is f32'],
    ['OpCompositeInsert %mixed %int_1 %a_mixed [[1|0]]', 'the element that it replaces is f32'],
    ['OpCompositeInsert %pair %uint_1 [[%a_pair|%a_twin]] 0', 'the result type'],
    ['OpVectorShuffle %v2float %a_v2float %a_v4float 0xffffffff [[5|6]]', 'component 6 is out of range'],
    ['OpVectorShuffle [[%v2float|%v4float]] %a_v2float %a_v4float 0 1', 'picks 2 components'],
    ['OpVectorExtractDynamic %float %a_v2float [[%uint_1|%float_1]]', 'an integer scalar'],
    ['OpVectorInsertDynamic %v2int %a_v2int [[%int_1|%uint_1]] %int_0', 'component type'],
    ['OpCopyObject %pair [[%a_pair|%a_twin]]', 'the result type'],
    ['OpCopyLogical %pair [[%a_twin|%a_mixed]]', "the result's shape", 'spv1.4'],
    ['OpCopyLogical %pair [[%a_twin|%a_pair]]', 'another struct or array type', 'spv1.4'],
    ['OpCopyLogical [[%same_length|%equal_length]] %a_array', 'length constants', 'spv1.4'],
    ['[[OpCopyObject %twin|OpCopyLogical %pair]] %a_twin', 'OpCopyLogical needs SPIR-V 1.4'],
  ]);
});

describe('GLSL.std.450', () => {
  rejectsEach([
    ['OpExtInst %v2float %glsl FMix %a_v2float %a_v2float [[%a_v2float|%float_1]]', 'FMix needs the result type'],
    ['OpExtInst %int %glsl UMin %int_1 [[%uint_1|%a_long]]', "the result's width"],
    ['OpExtInst [[%float|%v2float]] %glsl Length %a_v2float', 'a float scalar'],
    ['OpExtInst %float %glsl Determinant [[%a_mat2|%a_mat2x4]]', 'square'],
    ['OpExtInst %uint %glsl PackHalf2x16 [[%a_v2float|%a_v4float]]', '2 components'],
    ['OpExtInst %mixed %glsl FrexpStruct [[%float_1|%a_double]]', 'first member'],
    ['OpExtInst %float %glsl Ldexp %float_1 [[%int_1|%float_1]]', 'an integer'],
  ]);
});

describe('declarations', () => {
  const rows: [code: string, message: string][] = [
    ['[[OpTypeStruct %int|OpTypeInt 32 1]]', '%x repeats the type %int'],
    ['OpTypeVector %int [[4|5]]', '2, 3 or 4 components'],
    ['OpTypeInt [[16|64]] 0', 'Int64'],
    ['OpTypeMatrix [[%v2float|%float]] 2', 'not a float vector'],
    ['OpTypeArray %int [[%int_1|%int_0]]', 'at least 1'],
    ['OpTypeArray %int [[%int_1|%float_1]]', 'not an integer constant'],
    ['OpTypeStruct %int [[%float|%float_1]]', 'not a type'],
    ['OpTypeFunction %int [[%int|%void]]', 'is void'],
    ['OpConstantTrue [[%bool|%int]]', 'a boolean scalar'],
    ['OpConstant %short [[-1|!0xffff]]', 'must repeat its sign'],
    ['OpConstantNull [[%v2float|%void]]', 'has a null value'],
    ['OpConstantComposite %v2float %float_1 [[%float_1|%int_1]]', 'its place in the result is f32'],
    ['OpConstantComposite %v2float %float_1 [[%float_1|]]', 'takes 2 constituents'],
    ['OpConstantComposite %v2float %float_1 [[%unknown|%in_float]]', 'not a constant'],
    ['OpConstantComposite %v2float %float_1 [[%float_1|%spec]]', 'specialization'],
    ['OpSpecConstantOp %float CompositeExtract %zero [[1|2]]', 'no element at index 2'],
  ];
  for (const [code, message] of rows) {
    rejects(code, '%x =', message, {
      header: 'OpCapability Int16',
      globals: `%short = OpTypeInt 16 1; %unknown = OpUndef %float; %zero = OpConstantNull %v2float; %spec = OpSpecConstant %float 1; %x = ${code}`,
    });
  }

  accepts('a constant runtime array', {
    globals: '%tail = OpTypeRuntimeArray %int; %x = OpConstantComposite %tail %int_1',
  });

  const storageOnly = (main: string, globals = ''): Fixture => ({
    header: 'OpCapability StorageInputOutput16; [[OpCapability Float16|]]',
    globals: `%half = OpTypeFloat 16; ${globals}`,
    main: `%h = OpFConvert %half %float_1; %f = OpFConvert %float %h; ${main}; OpReturn`,
  });
  rejects(
    'arithmetic on a storage-only type',
    '%x =',
    'may only be stored or converted',
    storageOnly('%x = OpFNegate %half %h'),
  );
  rejects(
    'an undefined value of a storage-only type',
    '%x =',
    'cannot be an OpUndef',
    storageOnly('', '%x = OpUndef %half'),
  );
});

describe('types of extensions', () => {
  it('leaves cooperative matrices to their own rules', () => {
    const source = sourceOf({
      header:
        'OpCapability CooperativeMatrixKHR; OpCapability VulkanMemoryModel; OpExtension "SPV_KHR_cooperative_matrix"',
      globals:
        '%matrix = OpTypeCooperativeMatrixKHR %float %uint_3 %uint_4 %uint_4 %uint_0; %m = OpConstantComposite %matrix %float_1',
      main: '%sum = OpFAdd %matrix %m %m; %scaled = OpMatrixTimesScalar %matrix %sum %float_2; %x = OpCompositeExtract %float %scaled 7; OpReturn',
    });
    expect(diagnose(source.replace('GLSL450', 'Vulkan'), { env: 'spv1.6' })).toEqual([]);
  });

  accepts('long vectors and replicated composites', {
    env: 'spv1.6',
    header:
      'OpCapability LongVectorEXT; OpCapability ReplicatedCompositesEXT; OpExtension "SPV_EXT_long_vector"; OpExtension "SPV_EXT_replicated_composites"',
    globals:
      '%v9 = OpTypeVector %float 9; %v1 = OpTypeVectorIdEXT %float %uint_1; %v4 = OpTypeVectorIdEXT %float %uint_4; %ones = OpConstantCompositeReplicateEXT %v4 %float_1',
    main: `%a = OpCompositeConstructReplicateEXT %v9 %float_2; %b = OpFMul %v9 %a %a; %copy = OpCompositeConstruct %v9 %b; %c = OpCompositeConstruct %v1 %float_1
      %d = OpExtInst %v4 %glsl FMax %ones %ones; %e = OpDot %float %d %d; %f = OpVectorShuffle %v2float %d %a 0 12; OpReturn`,
  });
});
