import { describe, expect, it } from 'vitest';
import { run, verifyBehaviour, type CompareOptions } from '../../../../src/core';
import { Kind } from '../../../../src/core/spirv/generated/enums';
import { OPERAND_KINDS } from '../../../../src/core/spirv/grammar';
import { kernel } from '../../exec/support';

/** The kind of the difference, or else the verdict. Whatever differs does so again on the input that is given for it. */
function outcome(a: string, b: string, options: CompareOptions = { inputs: 9 }) {
  const result = verifyBehaviour(a, b, options);
  if (result.verdict !== 'differs') return result.verdict;
  expect(verifyBehaviour(a, b, { input: result.input, inputs: 1 })).toMatchObject({ difference: result.difference });
  return result.difference.kind;
}

const SAMPLE = '%t = OpLoad %Texture %texture  %c = OpImageSampleImplicitLod %v4 %t %uv';

function fragment({ main = `${SAMPLE}  OpStore %colour %c`, modes = '', decorations = '', format = 'R32f' } = {}) {
  return `OpCapability Shader  OpCapability SampleRateShading  OpCapability ShaderNonUniform
OpExtension "SPV_EXT_descriptor_indexing"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in_uv %in_k %colour
OpExecutionMode %main OriginUpperLeft  ${modes}
OpDecorate %in_uv Location 0  OpDecorate %in_k Location 1  OpDecorate %in_k Flat  OpDecorate %colour Location 0
${['texture', 'textures', 'image'].map((name, i) => `OpDecorate %${name} DescriptorSet 0  OpDecorate %${name} Binding ${i}`).join('\n')}
OpDecorate %Push Block  OpMemberDecorate %Push 0 Offset 0
${decorations}
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
%v2 = OpTypeVector %float 2  %v4 = OpTypeVector %float 4  %u0 = OpConstant %uint 0  %u8 = OpConstant %uint 8
%half = OpConstant %float 0.5  %grey = OpConstantComposite %v4 %half %half %half %half  %size = OpSpecConstant %uint 3
%u2v = OpTypeVector %uint 2  %origin = OpConstantNull %u2v
%Flat = OpTypeImage %float 2D 0 0 0 1 Unknown  %Texture = OpTypeSampledImage %Flat  %Textures = OpTypeArray %Texture %u8
%Image = OpTypeImage %float 2D 0 0 0 2 ${format}  %Push = OpTypeStruct %uint
%p_Texture = OpTypePointer UniformConstant %Texture  %texture = OpVariable %p_Texture UniformConstant
%p_Textures = OpTypePointer UniformConstant %Textures  %textures = OpVariable %p_Textures UniformConstant
%p_Image = OpTypePointer UniformConstant %Image  %image = OpVariable %p_Image UniformConstant
%p_Push = OpTypePointer PushConstant %Push  %push = OpVariable %p_Push PushConstant
%p_uv = OpTypePointer Input %v2  %in_uv = OpVariable %p_uv Input  %p_k = OpTypePointer Input %uint  %in_k = OpVariable %p_k Input
%p_colour = OpTypePointer Output %v4  %colour = OpVariable %p_colour Output
%main = OpFunction %void None %fn  %entry = OpLabel
%uv = OpLoad %v2 %in_uv  %u = OpCompositeExtract %float %uv 0  %k = OpLoad %uint %in_k  %i = OpLoad %Image %image
%given = OpLoad %Push %push  %n = OpCompositeExtract %uint %given 0
${main}
OpReturn  OpFunctionEnd`;
}

describe('declarations', () => {
  const decorated = (text: string) => fragment({ decorations: `OpDecorate ${text}` });
  const bothWays = (other: string) => [
    outcome(fragment(), other, { inputs: 2 }),
    outcome(other, fragment(), { inputs: 2 }),
  ];

  it.each([
    [4000, 'same'],
    [5000, 'inconclusive'],
  ])('of a block with %i members give %s', (count, verdict) => {
    const offsets = Array.from({ length: count }, (_, i) => `OpMemberDecorate %Push ${i + 1} Offset ${4 * i + 4}`);
    const wide = fragment({ decorations: offsets.join('\n') }).replace(
      'OpTypeStruct %uint',
      `$&${' %uint'.repeat(count)}`,
    );
    expect(outcome(wide, wide, { inputs: 1 })).toBe(verdict);
  });

  it.each(['%in_uv Flat', '%in_uv NoPerspective', '%in_uv Centroid', '%in_uv Sample'])('%s stays as it is', (text) => {
    expect(bothWays(decorated(text))).toEqual(['interface', 'interface']);
  });

  it.each(['%colour Invariant', '%image Coherent', '%image Volatile'])('%s may be gained, not lost', (text) => {
    expect(bothWays(decorated(text))).toEqual(['same', 'interface']);
  });

  it.each(['%colour RelaxedPrecision', '%image NonWritable', '%image Restrict'])(
    '%s may be lost, not gained',
    (text) => {
      expect(bothWays(decorated(text))).toEqual(['interface', 'same']);
    },
  );

  it('holds to a decoration that has no rule, wherever it stands', () => {
    const marked = decorated('%u SaturatedConversion').replace('OpCapability Shader ', '$& OpCapability Kernel ');
    expect(outcome(marked, fragment())).toBe('interface');
  });

  it('holds to each execution mode of a fragment shader', () => {
    const modes = OPERAND_KINDS[Kind.ExecutionMode].enumerants
      .all()
      .filter(({ name }) => /^(Depth|EarlyFrag)/.test(name));
    expect(modes.length).toBeGreaterThan(4);
    for (const { name } of modes)
      expect(bothWays(fragment({ modes: `OpExecutionMode %main ${name}` }))).toEqual(['interface', 'interface']);
  });

  it('holds to the format of an image, and to the entry points', () => {
    expect(outcome(fragment(), fragment({ format: 'Rgba8' }))).toBe('interface');
    const extra = fragment().replace(/OpEntryPoint.*/, (line) => `${line}\n${line.replace('"main"', '"other"')}`);
    expect(bothWays(extra)).toEqual(['interface', 'interface']);
    expect(outcome(fragment(), extra, { entry: 'main', inputs: 2 })).toBe('same');
  });

  it('keeps sample-rate shading when the input that asks for it is dead', () => {
    const a = fragment({ main: 'OpStore %colour %grey', decorations: 'OpDecorate %in_uv Sample' });
    const unread = a.replace(/%uv = .*%uv 0/, '');
    expect(outcome(a, unread)).toBe('same');
    expect(outcome(a, unread.replace('"main" %in_uv', '"main"'))).toBe('interface');
  });

  it('keeps the id and the default of a specialization constant that matters', () => {
    const main = '%f = OpConvertUToF %float %size  %c = OpVectorTimesScalar %v4 %grey %f  OpStore %colour %c';
    const [a, frozen] = [fragment({ main, decorations: 'OpDecorate %size SpecId 1' }), fragment({ main })];
    expect(outcome(a, a.replace('%uint 3', '%uint 4'))).toBe('interface');
    expect(outcome(a, a.replace('SpecId 1', 'SpecId 2'))).toBe('output');
    expect(outcome(a, frozen)).toBe('output');
    const ignoring = (text: string) => text.replace('OpStore %colour %c', 'OpStore %colour %grey');
    expect(outcome(ignoring(a), ignoring(frozen))).toBe('same');
  });

  it('keeps NonUniform where the index may vary', () => {
    const indexed = (index: string, ...marked: string[]) =>
      fragment({
        main: `%p = OpAccessChain %p_Texture %textures ${index}  ${SAMPLE.replace('%texture ', '%p ')}  OpStore %colour %c`,
        decorations: marked.map((id) => `OpDecorate ${id} NonUniform`).join('\n'),
      });
    expect(outcome(indexed('%k', '%p', '%t'), indexed('%k'))).toBe('interface');
    expect(outcome(indexed('%k', '%p', '%t'), indexed('%k', '%p'))).toBe('interface');
    expect(outcome(indexed('%k', '%p', '%t'), indexed('%k', '%t'))).toBe('same');
    expect(outcome(indexed('%n', '%p', '%t'), indexed('%n'))).toBe('same');
  });
});

describe('implicit levels', () => {
  const branch = (test: string, before: string, within: string) =>
    fragment({
      main: `OpStore %colour %grey  ${before}  %if = ${test}  OpSelectionMerge %join None  OpBranchConditional %if %then %join
        %then = OpLabel  ${within}  OpStore %colour %c  OpBranch %join  %join = OpLabel`,
    });
  const VARYING = 'OpFOrdLessThan %bool %u %half';

  it('may not be sunk into a branch that parts the quad', () => {
    expect(outcome(branch(VARYING, SAMPLE, ''), branch(VARYING, '', SAMPLE))).toBe('divergence');
  });

  it('are not cleared if no whole quad ever ends', () => {
    const stuck = (test: string) =>
      branch(
        VARYING,
        '',
        `${SAMPLE}  OpBranch %spin  %spin = OpLabel  %on = ${test}  OpLoopMerge %past %spin None
        OpBranchConditional %on %spin %past  %past = OpLabel`,
      )
        .replace('%in_uv Location 0', '%in_uv Location 0  OpDecorate %pixel BuiltIn FragCoord')
        .replace('"main"', '"main" %pixel')
        .replace(
          '%main = ',
          '%u1 = OpConstant %uint 1  %p_pixel = OpTypePointer Input %v4  %pixel = OpVariable %p_pixel Input  $&',
        )
        .replace(
          '%if = ',
          '%xy = OpLoad %v4 %pixel  %x = OpCompositeExtract %float %xy 0  %column = OpConvertFToU %uint %x  %odd = OpBitwiseAnd %uint %column %u1  $&',
        )
        .replace(VARYING, 'OpULessThan %bool %odd %u8');
    const [endless, ending] = ['OpIEqual %bool %odd %u1', 'OpIEqual %bool %odd %u8'].map(stuck);
    expect(verifyBehaviour(endless, endless, { inputs: 9 })).toMatchObject({
      reason: expect.stringContaining('whole quad') as string,
    });
    expect(verifyBehaviour(ending, ending, { inputs: 9 }).verdict).not.toBe('differs');
  });

  it('nor into one on the pixel, whose edge may cross any quad', () => {
    const byPixel = (before: string, within: string) =>
      branch('OpFOrdGreaterThan %bool %u %half', before, within)
        .replace('%in_uv Location 0', '%in_uv Location 0  OpDecorate %pixel BuiltIn FragCoord')
        .replace('"main"', '"main" %pixel')
        .replace('%main = ', '%p_pixel = OpTypePointer Input %v4  %pixel = OpVariable %p_pixel Input  $&')
        .replace(/%u = .*%uv 0/, '%xy = OpLoad %v4 %pixel  %u = OpCompositeExtract %float %xy 0')
        .replace('%float 0.5', '%float 2');
    expect(outcome(byPixel(SAMPLE, ''), byPixel('', SAMPLE))).toBe('divergence');
  });

  it('may be hoisted from one, stay in one, or be sunk where the quad stays whole', () => {
    expect(outcome(branch(VARYING, '', SAMPLE), branch(VARYING, SAMPLE, ''))).toBe('same');
    expect(outcome(branch(VARYING, '', SAMPLE), branch(VARYING, '', SAMPLE))).toBe('same');
    const flat = 'OpIEqual %bool %k %u0';
    expect(outcome(branch(flat, SAMPLE, ''), branch(flat, '', SAMPLE))).toBe('same');
  });
});

it('components that the format of an image lacks do not count', () => {
  const writing = (format: string, rest: string) =>
    fragment({
      format,
      main: `%texel = OpCompositeConstruct %v4 %u ${rest} ${rest} ${rest}  OpImageWrite %i %origin %texel`,
    });
  expect(outcome(writing('R32f', '%u'), writing('R32f', '%half'))).toBe('same');
  expect(outcome(writing('Rgba8', '%u'), writing('Rgba8', '%half'))).toBe('output');
  const { outputs } = run(fragment({ main: '%c = OpImageRead %v4 %i %origin  OpStore %colour %c' }));
  expect(outputs.slice(1).map(({ value }) => value)).toEqual([0, 0, 1]);
});

describe('what a driver may do to arithmetic', () => {
  const sum = (main: string, ...decorations: string[]) =>
    kernel({
      main: `${main}  OpStore %fout %r  OpReturn`,
      decorations: decorations.map((text) => `OpDecorate ${text}`).join('\n'),
    });
  const PRECISE = ['%t NoContraction', '%r NoContraction'];
  const FUSABLE = '%t = OpFMul %float %x %y  %r = OpFAdd %float %t %tenth';

  it('NoContraction is not lost, and RelaxedPrecision does not spread', () => {
    expect(outcome(sum(FUSABLE, ...PRECISE), sum(FUSABLE, PRECISE[1]))).toBe('precision');
    expect(outcome(sum(FUSABLE), sum(FUSABLE, ...PRECISE))).toBe('same');
    const relaxed = ['%t RelaxedPrecision', '%r RelaxedPrecision'];
    expect(outcome(sum(FUSABLE, relaxed[0]), sum(FUSABLE, ...relaxed))).toBe('precision');
    expect(outcome(sum(FUSABLE, ...relaxed), sum(FUSABLE, relaxed[0]))).toBe('same');
  });

  it('a run with too many operations to compare them clears nothing', () => {
    const afterLoop = (rounds: number, ...decorations: string[]) =>
      kernel({
        globals: `%rounds = OpConstant %uint ${rounds}`,
        decorations: decorations.map((text) => `OpDecorate ${text}`).join('\n'),
        main: `%xs = OpCompositeConstruct %v4 %x %y %x %y  OpBranch %loop
%loop = OpLabel  %i = OpPhi %uint %u0 %entry %next %loop  %next = OpIAdd %uint %i %u1
${[1, 2, 3, 4, 5].map((n) => `%filler${n} = OpFAdd %v4 %xs %xs`).join('  ')}
%more = OpULessThan %bool %next %rounds  OpLoopMerge %end %loop None  OpBranchConditional %more %loop %end
%end = OpLabel  ${FUSABLE}  OpStore %fout %r  OpReturn`,
      });
    const losing = (rounds: number) =>
      outcome(afterLoop(rounds, ...PRECISE), afterLoop(rounds, PRECISE[1]), { inputs: 2, maxSteps: 100_000 });
    expect([losing(10), losing(2600)]).toEqual(['precision', 'inconclusive']);
  });

  it('a precise sum is not regrouped, even where the bits happen to agree', () => {
    const [left, right] = ['%x %y  %r = OpFAdd %float %t %f1', '%y %f1  %r = OpFAdd %float %x %t'].map((rest) =>
      sum(`%t = OpFAdd %float ${rest}`, ...PRECISE),
    );
    const values = [{ at: 'push constants', offset: 0, type: 'f32' as const, value: [4, 2] }];
    expect(outcome(left, right, { input: { values }, inputs: 1 })).toBe('precision');
  });

  it('a precise operation on a choice of constants may be folded for each', () => {
    const condition = '%bit = OpBitwiseAnd %uint %m %u1  %c = OpIEqual %bool %bit %u0';
    const added = sum(`${condition}  %t = OpSelect %float %c %f1 %f2  %r = OpFAdd %float %t %f2`, PRECISE[1]);
    expect(outcome(added, sum(`${condition}  %r = OpSelect %float %c %f3 %f4`))).toBe('same');
    const variable = `${condition}  %t = OpSelect %float %c %x %f2  %r = OpFAdd %float %t %f2`;
    expect(outcome(sum(variable, PRECISE[1]), sum(variable))).toBe('precision');
  });

  it.each([
    ['a product', '%r = OpFMul %float %t %f2'],
    ['a quotient', '%r = OpFDiv %float %f1 %t'],
  ])('%s that keeps the sign of zero has none to keep where its operand may lose it', (_, use) => {
    const strict = (zero: string, ...others: string[]) =>
      kernel({
        header: 'OpCapability FloatControls2  OpExtension "SPV_KHR_float_controls2"',
        decorations: ['%r', ...others].map((id) => `OpDecorate ${id} FPFastMathMode None`).join('\n'),
        globals: '%minus = OpConstant %float -2',
        main: `%t = ${zero}  ${use}  OpStore %fout %r  OpReturn`,
      });
    const [negative, positive] = ['OpFMul %float %minus %f0', 'OpCopyObject %float %f0'];
    expect(outcome(strict(negative), strict(positive))).not.toBe('output');
    expect(outcome(strict(negative, '%t'), strict(positive))).toBe('output');
  });

  it('a quotient that comes out even may still use a reciprocal', () => {
    const dividing = (operation: string) =>
      kernel({
        header: 'OpCapability FloatControls2  OpExtension "SPV_KHR_float_controls2"',
        decorations: 'OpDecorate %r FPFastMathMode AllowRecip',
        globals: '%a = OpConstant %float 0.365  %seven = OpConstant %float 7  %seventh = OpConstant %float 0.142857149',
        main: `%r = ${operation}  OpStore %fout %r  OpReturn`,
      });
    expect(outcome(dividing('OpFDiv %float %a %seven'), dividing('OpFMul %float %a %seventh'))).toBe('same');
    expect(outcome(dividing('OpFDiv %float %a %seven'), dividing('OpFMul %float %a %tenth'))).toBe('output');
  });

  it('a precise operation may be folded, or removed if it is dead', () => {
    const plain = sum('%r = OpFAdd %float %x %f4', PRECISE[1]);
    expect(outcome(sum('%t = OpFAdd %float %f1 %f3  %r = OpFAdd %float %x %t', ...PRECISE), plain)).toBe('same');
    expect(outcome(sum('%t = OpFMul %float %x %y  %r = OpFAdd %float %x %f4', ...PRECISE), plain)).toBe('same');
  });
});

it('a module that runs but is invalid does not replace a valid one', () => {
  const adding = (decorations: string) =>
    kernel({ main: '%r = OpFAdd %float %x %y  OpStore %fout %r  OpReturn', decorations });
  const [valid, invalid] = [adding(''), adding('OpDecorate %r FPRoundingMode RTE')];
  expect([outcome(valid, invalid), outcome(invalid, invalid)]).toEqual(['inconclusive', 'same']);
});

describe('claims', () => {
  const claiming = (decorations: string, operation: string) =>
    kernel({
      main: `%low = OpBitwiseAnd %uint %m %u3  %r = ${operation}  OpStore %out %r  OpReturn`,
      header: 'OpExtension "SPV_KHR_no_integer_wrap_decoration"',
      decorations,
      size: '4 1 1',
    });

  it.each([
    ['NoSignedWrap', 'OpIAdd %uint %m %u1', 'OpIAdd %uint %low %u1'],
    ['Uniform', 'OpIAdd %uint %id %u1', 'OpIAdd %uint %m %u1'],
  ])('%s is not gained where it can be false', (claim, broken, sound) => {
    const gaining = (operation: string) =>
      outcome(claiming('', operation), claiming(`OpDecorate %r ${claim}`, operation));
    expect([gaining(broken), gaining(sound)]).toEqual(['claim', 'same']);
  });
});

it('entry points that agree on an Invariant output go on agreeing', () => {
  const [SPREAD, FACTORED] = [
    '%p$ = OpFMul %float %a$ %b$  %q$ = OpFMul %float %a$ %tenth  %r$ = OpFAdd %float %p$ %q$',
    '%p$ = OpFAdd %float %b$ %tenth  %r$ = OpFMul %float %a$ %p$',
  ];
  const passes = (...bodies: string[]) => `OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main0 "depth" %a %b %out  OpEntryPoint Vertex %main1 "colour" %a %b %out
    OpDecorate %a Location 0  OpDecorate %b Location 1  OpDecorate %out Location 0  OpDecorate %out Invariant
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %tenth = OpConstant %float 0.1
    %p_in = OpTypePointer Input %float  %a = OpVariable %p_in Input  %b = OpVariable %p_in Input
    %p_out = OpTypePointer Output %float  %out = OpVariable %p_out Output
    ${bodies
      .map((body, i) =>
        `%main$ = OpFunction %void None %fn  %entry$ = OpLabel  %a$ = OpLoad %float %a  %b$ = OpLoad %float %b
        ${body}  OpStore %out %r$  OpReturn  OpFunctionEnd`.replaceAll('$', `${i}`),
      )
      .join('\n')}`;
  const verdict = (...bodies: string[]) =>
    verifyBehaviour(passes(SPREAD, SPREAD), passes(...bodies), { inputs: 4 }).verdict;
  expect([verdict(FACTORED, SPREAD), verdict(FACTORED, FACTORED)]).toEqual(['differs', 'same']);
});

it('an array of views takes no locations, as a variable or as a member', () => {
  const { outputs } = run(`OpCapability MeshShadingNV  OpExtension "SPV_NV_mesh_shader"  OpMemoryModel Logical GLSL450
    OpEntryPoint MeshNV %main "main" %views %blocks  OpExecutionMode %main LocalSize 1 1 1
    OpExecutionMode %main OutputVertices 1  OpExecutionMode %main OutputPrimitivesEXT 1  OpExecutionMode %main OutputPoints
    OpDecorate %views PerViewNV  OpDecorate %views Location 0
    OpDecorate %Block Block  OpMemberDecorate %Block 0 PerViewNV  OpDecorate %blocks Location 1
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0
    %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u4 = OpConstant %uint 4
    %View = OpTypeArray %uint %u4  %Views = OpTypeArray %View %u1  %Block = OpTypeStruct %View %uint  %Blocks = OpTypeArray %Block %u1
    %p_Views = OpTypePointer Output %Views  %p_Blocks = OpTypePointer Output %Blocks  %p_uint = OpTypePointer Output %uint
    %views = OpVariable %p_Views Output  %blocks = OpVariable %p_Blocks Output
    %main = OpFunction %void None %fn  %entry = OpLabel
    %p = OpAccessChain %p_uint %views %u0 %u1  %q = OpAccessChain %p_uint %blocks %u0 %u0 %u1  %r = OpAccessChain %p_uint %blocks %u0 %u1
    OpStore %p %u1  OpStore %q %u1  OpStore %r %u1  OpReturn  OpFunctionEnd`);
  expect(outputs.map(({ at }) => at.replace(' component 0', ''))).toEqual([
    'vertex 0 view 1 location 0',
    'vertex 0 view 1 location 1',
    'vertex 0 location 2',
  ]);
});

it('a ray goes into the same acceleration structure, even if nothing reads its payload', () => {
  const tracing = (first: number, second: number) => `OpCapability RayTracingKHR  OpExtension "SPV_KHR_ray_tracing"
OpMemoryModel Logical GLSL450
OpEntryPoint RayGenerationKHR %main "main" %near %far %payload
OpDecorate %near DescriptorSet 0  OpDecorate %near Binding ${first}
OpDecorate %far DescriptorSet 0  OpDecorate %far Binding ${second}
%void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %v3 = OpTypeVector %float 3
%u0 = OpConstant %uint 0  %f1 = OpConstant %float 1  %ones = OpConstantComposite %v3 %f1 %f1 %f1
%Scene = OpTypeAccelerationStructureKHR  %p_Scene = OpTypePointer UniformConstant %Scene
%near = OpVariable %p_Scene UniformConstant  %far = OpVariable %p_Scene UniformConstant
%p_payload = OpTypePointer RayPayloadKHR %float  %payload = OpVariable %p_payload RayPayloadKHR
%main = OpFunction %void None %fn  %entry = OpLabel  %scene = OpLoad %Scene %near
OpTraceRayKHR %scene %u0 %u0 %u0 %u0 %u0 %ones %f1 %ones %f1 %payload
OpReturn  OpFunctionEnd`;
  expect([outcome(tracing(0, 1), tracing(1, 0)), outcome(tracing(0, 1), tracing(0, 2))]).toEqual(['output', 'same']);
});
