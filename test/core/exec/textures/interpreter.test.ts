import { describe, expect, test } from 'vitest';
import { run, verifyBehaviour, type Input } from '../../../../src/core';
import { readRunnable, Shader } from '../../../../src/core/exec';
import type { Sampler } from '../../../../src/core/exec/textures/sampler';
import type { Texture } from '../../../../src/core/exec/textures/texture';
import type { Inst } from '../../../../src/core/ir/handles';
import { decodeFloat } from '../../../../src/core/semantics/values/floats';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { traceRun } from '../../../../src/core/tools/debugger/trace-run';
import { mipped, NEAREST, noise, resourcesOf, samplerWith } from './support';

/**
 * A fragment shader that writes `%result`, of the input `%x`. `%t` is binding 0, `%pictures` has two images at binding 1,
 * `%sampler` is binding 2, and `%attachment` binding 3.
 */
function fragment(main: string) {
  const resources = ['texture', 'pictures', 'sampler', 'attachment'];
  return `OpCapability Shader  OpCapability InputAttachment  OpCapability SparseResidency  OpCapability MinLod
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out  OpExecutionMode %main OriginUpperLeft
OpDecorate %in Location 0  OpDecorate %out Location 0  OpDecorate %attachment InputAttachmentIndex 0
${resources.map((name, i) => `OpDecorate %${name} DescriptorSet 0  OpDecorate %${name} Binding ${i}`).join('\n')}
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
%i2v = OpTypeVector %int 2  %v2 = OpTypeVector %float 2  %v4 = OpTypeVector %float 4  %Sparse = OpTypeStruct %int %v4
%i0 = OpConstant %int 0  %i1 = OpConstant %int 1  %i2 = OpConstant %int 2  %origin = OpConstantNull %i2v
%zero = OpConstant %float 0  %half = OpConstant %float 0.5  %one = OpConstant %float 1  %ten = OpConstant %float 10
%tenth = OpConstant %float 0.1  %more = OpConstant %float 1.002
%Image = OpTypeImage %float 2D 0 0 0 1 Unknown  %Sampled = OpTypeSampledImage %Image  %Sampler = OpTypeSampler
%Images = OpTypeArray %Image %i2  %Attachment = OpTypeImage %float SubpassData 0 0 0 2 Unknown
${['Image', 'Sampled', 'Sampler', 'Images', 'Attachment'].map((type) => `%p_${type} = OpTypePointer UniformConstant %${type}`).join('\n')}
%texture = OpVariable %p_Sampled UniformConstant  %pictures = OpVariable %p_Images UniformConstant
%sampler = OpVariable %p_Sampler UniformConstant  %attachment = OpVariable %p_Attachment UniformConstant
%p_in = OpTypePointer Input %float  %in = OpVariable %p_in Input
%p_out = OpTypePointer Output %float  %out = OpVariable %p_out Output
%main = OpFunction %void None %fn  %entry = OpLabel  %x = OpLoad %float %in  %t = OpLoad %Sampled %texture
${main}
OpStore %out %result  OpReturn  OpFunctionEnd`;
}

const red = (instruction: string) => `%texel = ${instruction}  %result = OpCompositeExtract %float %texel 0`;
const at = (s: string) => `%uv = OpCompositeConstruct %v2 ${s} %half`;
const IMPLICIT = red('OpImageSampleImplicitLod %v4 %t %uv');

/** The `%x` of each invocation. */
function given(xs: number[], texture: Texture, sampler?: Sampler): Input {
  return {
    resources: resourcesOf([{ binding: 0, texture, sampler }]),
    values: xs.map((value, invocation) => ({
      at: 'location 0 component 0',
      ...(xs.length > 1 && { invocation }),
      type: 'f32',
      value,
    })),
  };
}

/** One row, whose levels hold their own numbers. */
function numberedLevels() {
  const texture = mipped('2d', [8]);
  texture.levels.forEach((texels, level) => texels.fill(level));
  return texture;
}

function ramp(width: number) {
  const texture = noise('2d', [width]);
  texture.levels[0].forEach((_, i, texels) => (texels[i] = i >> 2));
  return texture;
}

const resultsOf = (main: string, input: Input) => run(fragment(main), input).outputs.map(({ value }) => value);

describe('a run', () => {
  test('takes the level from its quad, but needs none without a bound texture', () => {
    expect(resultsOf(`${at('%x')} ${IMPLICIT}`, given([0, 0.5, 0, 0.5], numberedLevels()))).toEqual([2, 2, 2, 2]);
    expect(resultsOf(`${at('%x')} ${IMPLICIT}`, {})).toHaveLength(1);
  });

  test('leaves an image that is not bound to the seed', () => {
    const unbound = { values: given([0, 0.5, 0, 0.5], ramp(2)).values, invocations: 4 };
    const elsewhere = { ...unbound, resources: resourcesOf([{ binding: 9, texture: ramp(2) }]) };
    expect(resultsOf(`${at('%x')} ${IMPLICIT}`, elsewhere)).toEqual(resultsOf(`${at('%x')} ${IMPLICIT}`, unbound));
  });

  test('takes MinLod', () => {
    const main = `${at('%x')} ${red('OpImageSampleImplicitLod %v4 %t %uv MinLod %half')}`;
    expect(resultsOf(main, given([0], numberedLevels()))).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  test('warns where a part of the quad is gone, unless no level depends on it', () => {
    const main = fragment(`%low = OpFOrdLessThan %bool %x %tenth  OpSelectionMerge %rest None
      OpBranchConditional %low %gone %rest  %gone = OpLabel  OpKill  %rest = OpLabel  ${at('%x')} ${IMPLICIT}`);
    const [mipmapped, flat] = [numberedLevels(), ramp(1)].map((texture) =>
      run(main, given([0, 0.5, 0.25, 0.5], texture)),
    );
    expect(mipmapped.outputs.map(({ value }) => value)).toEqual([1, 1, 1]);
    expect([mipmapped, flat].map(({ findings }) => findings.map(({ kind }) => kind))).toEqual([
      ['undefined-result'],
      [],
    ]);
  });

  test('joins an element of an array with a separate sampler, or else the default one', () => {
    const main = `%p = OpAccessChain %p_Image %pictures %i1  %i = OpLoad %Image %p  %s = OpLoad %Sampler %sampler
      %joined = OpSampledImage %Sampled %i %s  ${at('%half')} ${red('OpImageSampleExplicitLod %v4 %joined %uv Lod %zero')}`;
    const images = [ramp(8), ramp(2)].map((texture, element) => ({ binding: 1, element, texture }));
    const results = [[], [{ binding: 2, sampler: samplerWith(NEAREST) }]].map((samplers) =>
      resultsOf(main, { resources: resourcesOf([...images, ...samplers]) }),
    );
    expect(results).toEqual([[0.5], [1]]);
  });

  test('reads an attachment at its own pixel', () => {
    const main = `%a = OpLoad %Attachment %attachment  ${red('OpImageRead %v4 %a %origin')}`;
    const values = [2, 0].map((value, axis) => ({ at: `first pixel[${axis}]`, type: 'u32' as const, value }));
    expect(
      resultsOf(main, { invocations: 2, values, resources: resourcesOf([{ binding: 3, texture: ramp(4) }]) }),
    ).toEqual([2, 3]);
  });

  test('finds every texel resident', () => {
    const main = `${at('%x')} %sparse = OpImageSparseSampleExplicitLod %Sparse %t %uv Lod %one
      %code = OpCompositeExtract %int %sparse 0  %is = OpImageSparseTexelsResident %bool %code
      %r = OpCompositeExtract %float %sparse 1 0  %result = OpSelect %float %is %r %ten`;
    for (let seed = 1; seed < 9; seed++)
      expect(resultsOf(main, { ...given([0], numberedLevels()), seed })).toEqual([1]);
  });

  test('has nothing to fetch from a level that does not exist', () => {
    const main = `%i = OpImage %Image %t  ${red('OpImageFetch %v4 %i %origin Lod %i1')}`;
    expect([numberedLevels(), ramp(2)].map((texture) => resultsOf(main, given([0], texture)))).toEqual([[1], [null]]);
  });
});

test("the debugger's trace of one invocation has its texel", () => {
  const shader = new Shader(readRunnable(Buffer.from(fragment(`${at('%x')} ${IMPLICIT}`))).ir);
  const { trace, outcome } = traceRun(shader, given([0, 0.5, 0, 0.5], numberedLevels()), 3);
  const position = trace.insts.findIndex((inst) => shader.ir.op(inst as Inst) === Op.ImageSampleImplicitLod);
  expect([outcome.status, outcome.invocations]).toEqual(['finished', 4]);
  expect(decodeFloat(trace.values.bits[trace.valueStarts[position]], 32)).toBe(2);
});

describe('verify', () => {
  // For 9, the product is one ulp above the quotient, and each case has a step or a steep slope there.
  const [QUOTIENT, PRODUCT] = ['%s = OpFDiv %float %x %ten', '%s = OpFMul %float %x %tenth'];
  const MOVED = '%q = OpFDiv %float %x %ten  %s = OpFMul %float %q %more';
  const explicit = `${at('%s')} ${red('OpImageSampleExplicitLod %v4 %t %uv Lod %zero')}`;
  const depth = { ...ramp(1), levels: [new Float32Array(4).fill(0.9)] };
  const dref = `${at('%half')} %result = OpImageSampleDrefExplicitLod %float %t %uv %s Lod %zero`;
  const byLod = `${at('%half')} %lod = OpFAdd %float %s %zero  ${red('OpImageSampleExplicitLod %v4 %t %uv Lod %lod')}`;
  const steep = noise('2d', [4000]);

  test.for([
    ['a nearest texel', explicit, given([9], ramp(1000), samplerWith(NEAREST))],
    ['a steep filter', explicit, given([9], steep)],
    ['a gather', `${at('%s')} ${red('OpImageGather %v4 %t %uv %i0')}`, given([9], ramp(1005))],
    ['a depth comparison', dref, given([9], depth)],
    [
      'a nearest level',
      byLod,
      given([9], numberedLevels(), samplerWith({ ...NEAREST, lodBias: 0.5 - Math.fround(0.9) })),
    ],
    ['an implicit level', `${at('%s')} ${IMPLICIT}`, given([5, 9, 5, 9], numberedLevels())],
  ] as const)('lets an ulp change %s, and finds a real move', ([, main, input]) => {
    const [a, b] = [`${QUOTIENT} ${main}`, `${PRODUCT} ${main}`];
    expect(resultsOf(a, input)).not.toEqual(resultsOf(b, input));
    const verdictOn = (other: string, on: Input) =>
      verifyBehaviour(fragment(a), fragment(other), { input: on, inputs: 1 }).verdict;
    const beside = { ...input, values: input.values!.map((x) => (x.value === 9 ? { ...x, value: 8.995 } : x)) };
    expect(verdictOn(b, input)).not.toBe('differs');
    expect(verdictOn(b, beside)).not.toBe('differs');
    expect(verdictOn(`${MOVED} ${main}`, beside)).toBe('differs');
  });

  const resources = resourcesOf([{ binding: 0, texture: mipped('2d', [64, 64]) }]);

  test('finds a changed coordinate of a tiled texture on generated inputs', () => {
    const tiled = (factor: string) =>
      fragment(
        `%y = OpFMul %float %x %ten  %z = OpFMul %float %y %ten  %s = OpFMul %float %z ${factor}  ${at('%s')} ${IMPLICIT}`,
      );
    expect(verifyBehaviour(tiled('%one'), tiled('%more'), { resources, inputs: 3 }).verdict).toBe('differs');
  });

  test('finds a sample that has sunk into a branch, though its quads are smooth', () => {
    const sample = '%texel = OpImageSampleImplicitLod %v4 %t %uv';
    const sampling = (before: string, inside: string) =>
      fragment(`${at('%x')} ${before}  %high = OpFOrdGreaterThan %bool %x %half  OpSelectionMerge %join None
        OpBranchConditional %high %then %join  %then = OpLabel  ${inside}  %r = OpCompositeExtract %float %texel 0
        OpBranch %join  %join = OpLabel  %result = OpPhi %float %zero %entry %r %then`);
    const verdict = verifyBehaviour(sampling(sample, ''), sampling('', sample), { resources, inputs: 3 });
    expect(verdict).toMatchObject({ verdict: 'differs', difference: { kind: 'divergence' } });
  });
});
