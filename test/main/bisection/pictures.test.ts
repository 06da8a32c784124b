import { expect, test } from 'vitest';
import { joinTokens } from '../../../src/core/spirv/text/printer';
import { bisect } from '../../../src/main/bisection/bisect';
import { reproducerOf, type Broken } from '../../../src/main/features/bisect/reproducer';
import { commute, GRADIENT, recordPlanted, setOperand, SUMS } from './planted';

const picture = { size: [8, 4] } as const;
const HARMLESS = [commute('red'), commute('red')];

test('the pass, the step, the pixel and the value that changed the picture are found, though a later pass hides it', async () => {
  const pipeline = [HARMLESS, [...HARMLESS, commute('slope'), ...HARMLESS], [commute('slope')]];
  const description = JSON.stringify({ set: { lift: 0.5 } });
  const recording = { ...recordPlanted(pipeline, GRADIENT), scene: { description, files: new Map() } };
  const bisection = (await bisect(recording, { picture })) as Broken;
  const { culprit } = bisection;
  expect(culprit).toMatchObject({ kind: 'picture', passNumber: 2, rewrite: { step: 3, rule: 'commute-slope' } });
  expect(culprit.message).toBe(
    '32 of 8×4 pixels changed; pixel 7, 0: (1.3125, 0, 0, 1) before, (-0.3125, 0, 0, 1) after',
  );
  const { instruction, value, invocation } = culprit.firstValue!.after;
  expect([joinTokens(instruction), value, invocation]).toEqual(['%slope = OpFSub %float %v %u', '-0.8125', 1]);
  const files = reproducerOf(recording, bisection, picture);
  expect(Buffer.from(files['README.txt']).toString()).toContain('before.spv --picture --size 8x4 --input scene.json');
  expect(JSON.parse(Buffer.from(files['scene.json']).toString())).toEqual({ set: { lift: 0.5 } });
});

test('a picture that stays clears the passes, unless it shows nothing', async () => {
  const judged = (...args: Parameters<typeof recordPlanted>) => bisect(recordPlanted(...args), { picture });
  expect(await judged([HARMLESS], GRADIENT)).toMatchObject({
    verdict: 'cleared',
    reason: '32 pixels were drawn after each pass, and none of them changed by a bit',
  });
  expect((await judged([HARMLESS], GRADIENT.replace('OpReturn', 'OpKill'))).verdict).toBe('inconclusive');
  expect(await judged([[commute('term')]], SUMS)).toMatchObject({
    verdict: 'inconclusive',
    reason: 'the compute shader writes no image, so it has no picture',
  });
  expect((await judged([[setOperand('red', 0, 'uv')]], GRADIENT)).culprit?.kind).toBe('invalid');
});

/** Each invocation writes its distance from the image's far corner. */
const WRITES_IMAGE = `
OpCapability Shader
OpCapability ImageQuery
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %result DescriptorSet 0
OpDecorate %result Binding 0
%void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 1
%int2 = OpTypeVector %int 2  %int3 = OpTypeVector %int 3  %int4 = OpTypeVector %int 4
%Image = OpTypeImage %int 2D 0 0 0 2 Rgba32i
%to_id = OpTypePointer Input %int3  %to_image = OpTypePointer UniformConstant %Image
%id = OpVariable %to_id Input  %result = OpVariable %to_image UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%xyz = OpLoad %int3 %id
%at = OpVectorShuffle %int2 %xyz %xyz 0 1
%image = OpLoad %Image %result
%size = OpImageQuerySize %int2 %image
%left = OpISub %int2 %size %at
%texel = OpVectorShuffle %int4 %left %left 0 1 0 1
OpImageWrite %image %at %texel
OpReturn
OpFunctionEnd
`;

test("a dispatch's texel is followed with the size that the picture gave its image", async () => {
  const { culprit } = await bisect(recordPlanted([[commute('left')]], WRITES_IMAGE), { picture: { size: [7, 5] } });
  expect(culprit).toMatchObject({
    pixel: { x: 0, y: 0, before: '(7, 5, 7, 5)' },
    firstValue: { before: { value: '(7, 5)' }, after: { value: '(-7, -5)' } },
  });
});
