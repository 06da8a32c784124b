import { describe, expect, it } from 'vitest';
import { run, verifyBehaviour } from '../../../../src/core';
import { kernel, loop, verdictOf } from '../../exec/support';

const float = (code: string) => `${code}  OpStore %fout %r  OpReturn`;
const integer = (code: string) => `${code}  OpStore %out %r  OpReturn`;
const globals = `%seventh = OpConstant %float 0.142857142  %seven = OpConstant %float 7  %more = OpConstant %float 1.00002
  %thousand = OpConstant %float 1000  %both = OpConstant %float 1000.1
  %Image = OpTypeImage %float 2D 0 0 0 1 Unknown  %Sampled = OpTypeSampledImage %Image
  %p_Sampled = OpTypePointer UniformConstant %Sampled  %texture = OpVariable %p_Sampled UniformConstant`;
const parts = { globals, decorations: 'OpDecorate %texture DescriptorSet 1  OpDecorate %texture Binding 0' };

const SUM = '%s = OpFAdd %float %x %thousand  %t = OpFAdd %float %s %tenth';
const FOLDED_SUM = '%t = OpFAdd %float %x %both';
const ROUND_TRIP = '%s = OpFAdd %float %x %tenth  %t = OpFSub %float %s %tenth';
const sample = (code: string) =>
  float(`${code}  %uv = OpCompositeConstruct %v2 %t %y  %image = OpLoad %Sampled %texture
    %texel = OpImageSampleExplicitLod %v4 %image %uv Lod %f0  %r = OpCompositeExtract %float %texel 1`);
const branch = (code: string) => `${code}  %c = OpFOrdLessThan %bool %t %x  OpSelectionMerge %end None
  OpBranchConditional %c %then %end  %then = OpLabel  OpStore %out %u4  OpBranch %end  %end = OpLabel  OpStore %fout %y  OpReturn`;

describe('verify allows', () => {
  it.each([
    ['reassociation', float(SUM.replaceAll('%t ', '%r ')), float(FOLDED_SUM.replace('%t ', '%r '))],
    ['a reciprocal', float('%r = OpFDiv %float %x %seven'), float('%r = OpFMul %float %x %seventh')],
    ['cancellation', float(`${ROUND_TRIP}  %r = OpCopyObject %float %t`), float('%r = OpCopyObject %float %x')],
    ['x * 0', float('%r = OpFMul %float %x %f0'), float('%r = OpCopyObject %float %f0')],
    ['x + 0', float('%r = OpFAdd %float %x %f0'), float('%r = OpCopyObject %float %x')],
    [
      'contraction',
      float('%s = OpFMul %float %x %y  %r = OpFAdd %float %s %x'),
      float('%r = OpExtInst %float %glsl Fma %x %y %x'),
    ],
    ['sampling at coordinates that moved by rounding', sample(SUM), sample(FOLDED_SUM)],
    [
      'a float that passes as an integer',
      integer(`${SUM}  %r = OpBitcast %uint %t`),
      integer(`${FOLDED_SUM}  %r = OpBitcast %uint %t`),
    ],
    ['a store of what is there', integer('OpStore %fout %x  %r = OpLoad %uint %out'), 'OpStore %fout %x  OpReturn'],
    [
      'an undefined value to become defined',
      integer('OpStore %fout %x  %r = OpIAdd %uint %any %m'),
      integer('OpStore %fout %x  %r = OpCopyObject %uint %n'),
    ],
  ])('%s', (_, a, b) => {
    expect(verdictOf(a, b, parts).verdict).toBe('same');
  });

  it('a comparison that rounding flips', () => {
    const [a, b] = [ROUND_TRIP.replaceAll('%tenth', '%thousand'), '%t = OpCopyObject %float %x'].map((code) =>
      branch(`${code}  %most = OpExtInst %float %glsl FMax %x %y`).replace('%bool %t %x', '%bool %t %most'),
    );
    const { verdict, inputs, tried } = verdictOf(a, b, parts, { inputs: 60 });
    expect(verdict).toBe('same');
    expect(inputs).toBeLessThan(tried);
  });

  it('other types, ids and members for the same memory', () => {
    const a = kernel({ main: float('%r = OpCopyObject %float %y') });
    const b = kernel({
      decorations: 'OpDecorate %Less Block  OpMemberDecorate %Less 0 Offset 4',
      globals:
        '%Less = OpTypeStruct %uint  %p_Less = OpTypePointer PushConstant %Less  %less = OpVariable %p_Less PushConstant',
      main: float('%all = OpLoad %Less %less  %bits = OpCompositeExtract %uint %all 0  %r = OpBitcast %float %bits'),
    });
    expect(verifyBehaviour(a, b, { inputs: 9 })).toMatchObject({ verdict: 'same', inputs: 9 });
  });
});

describe('verify finds', () => {
  it.each([
    [
      'an error in the fifth digit',
      float('%r = OpFMul %float %x %y'),
      float('%s = OpFMul %float %x %y  %r = OpFMul %float %s %more'),
    ],
    ['sampling a little to the side', sample('%t = OpCopyObject %float %x'), sample('%t = OpFMul %float %x %more')],
    ['a dropped store', 'OpStore %out %m  OpStore %fout %x  OpReturn', 'OpStore %fout %x  OpReturn'],
    ['an added store', 'OpStore %fout %x  OpReturn', 'OpStore %out %m  OpStore %fout %x  OpReturn'],
    ['a defined value that became undefined', 'OpStore %out %m  OpReturn', 'OpStore %out %any  OpReturn'],
    [
      'a NaN out of nowhere',
      float('%r = OpFMul %float %x %y'),
      float('%s = OpFDiv %float %f0 %f0  %r = OpFMul %float %x %s'),
    ],
    [
      'an error beside a close call that both make',
      branch(ROUND_TRIP),
      branch(ROUND_TRIP).replace('%fout %y', '%fout %x'),
    ],
    [
      'a loop that never ends',
      loop('OpULessThan %bool %i %u3', 'OpIAdd %uint %i %u1'),
      loop('OpULessThan %bool %i %u3', 'OpIMul %uint %i %u1'),
    ],
  ])('%s', (_, a, b) => {
    expect(verdictOf(a, b, parts, { maxSteps: 300 }).verdict).toBe('differs');
  });

  it('the reassociation of precise arithmetic', () => {
    const decorations = `${parts.decorations}  OpDecorate %s NoContraction  OpDecorate %t NoContraction`;
    const a = kernel({ globals, decorations, main: `${ROUND_TRIP}  OpStore %fout %t  OpReturn` });
    expect(verifyBehaviour(a, kernel({ main: 'OpStore %fout %x  OpReturn' })).verdict).toBe('differs');
  });

  it('a fault behind a constant that no seed gives, with an input that shows it', () => {
    const [a, b] = ['%u1', '%u2'].map((value) =>
      kernel({
        globals: '%key = OpConstant %uint 48879',
        main: `OpStore %out %u0  %c = OpIEqual %bool %m %key  OpSelectionMerge %end None  OpBranchConditional %c %then %end
          %then = OpLabel  OpStore %out ${value}  OpBranch %end  %end = OpLabel  OpReturn`,
      }),
    );
    const result = verifyBehaviour(a, b);
    if (result.verdict !== 'differs') expect.fail(result.verdict);
    expect(result.difference).toMatchObject({ at: 'set 0 binding 0', a: { value: '1' }, b: { value: '2' } });
    expect([a, b].map((source) => run(source, result.input).outputs[0].value)).toEqual([1, 2]);
  });

  it('a missing barrier, whichever invocation should go first', () => {
    const body = (
      barrier: string,
    ) => `%c = OpIEqual %bool %id %u0  OpSelectionMerge %end None  OpBranchConditional %c %then %end
      %then = OpLabel  OpStore %word %m  OpBranch %end  %end = OpLabel  ${barrier}  %r = OpLoad %uint %word  OpStore %out %r  OpReturn`;
    const shared = { size: '4 1 1', globals: '%word = OpVariable %shared_uint Workgroup' };
    expect(verdictOf(body('OpControlBarrier %u2 %u2 %fence'), body(''), shared).verdict).toBe('differs');
  });

  it('a specialization constant that was taken for its default', () => {
    const special = { decorations: 'OpDecorate %k SpecId 0', globals: '%k = OpSpecConstant %uint 4' };
    expect(verdictOf('OpStore %out %k  OpReturn', 'OpStore %out %u4  OpReturn', special).verdict).toBe('differs');
  });
});

describe('verify is inconclusive', () => {
  const counting = (limit: string) => loop(`OpULessThan %bool %i ${limit}`, 'OpIAdd %uint %i %u1');

  it.each([
    ['without an output', 'OpReturn', 'OpReturn', 'no output and no effect'],
    ['if all is undefined', 'OpStore %out %any  OpReturn', 'OpStore %out %u1  OpReturn', 'is undefined'],
    ['if the first never ends', counting('%fence'), counting('%fence'), 'did not end'],
    ['if the second is only slow', counting('%u1'), counting('%fence'), 'had not ended'],
  ])('%s', (_, a, b, reason) => {
    expect(verdictOf(a, b, {}, { maxSteps: 100, inputs: 3 })).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining(reason) as string,
    });
  });
});
