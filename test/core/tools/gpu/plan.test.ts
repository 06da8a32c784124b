import { describe, expect, it } from 'vitest';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { combineGpuMetrics } from '../../../../src/core/tools/gpu/metrics';
import { planPipelines } from '../../../../src/core/tools/gpu/plan';
import { readModule, requireValid } from '../../../../src/core/verifier/read-module';
import { ADDS_ZERO, NO_FUNCTIONS, shader } from '../../../support/shaders';
import { INVALID_TEXT } from '../../../support/spirscope';
import { hasTool, runTool } from '../../../support/tools';
import { compiledStage, STAGES, TWO_ENTRY_POINTS } from './stages';

const plansOf = (module: string | Uint8Array) =>
  planPipelines(Buffer.from(module)).map((plan) => ('pipeline' in plan ? plan.pipeline : expect.fail(plan.failure)));

describe('the layout', () => {
  it('takes a shared binding as each entry point uses it', () => {
    const [buffer, image] = plansOf(TWO_ENTRY_POINTS);
    expect(buffer.layout.bindings).toEqual([{ set: 0, binding: 1, kind: 'storage-buffer', count: 1 }]);
    expect(image.layout.bindings).toEqual([{ set: 0, binding: 1, kind: 'combined-image-sampler', count: 1024 }]);
    expect([buffer, image].map(({ assumed }) => assumed.join().includes('1024'))).toEqual([false, true]);
  });
});

it('takes a shared array with a stride, as naga writes it', () => {
  const globals =
    '%Array = OpTypeArray %int %one  %Shared = OpTypePointer Workgroup %Array  %kept = OpVariable %Shared Workgroup';
  const text = shader('OpReturn', { globals }).replace('OpDecorate', 'OpDecorate %Array ArrayStride 4 OpDecorate');
  expect(() => requireValid(readModule(Buffer.from(text), {}), { targetEnv: 'vulkan1.3' })).toThrow('ArrayStride');
  expect(plansOf(text)).toHaveLength(1);
});

it('makes up no stage for an input that no GPU could pass', () => {
  const text = shader('OpReturn')
    .replace(
      '%inPointer = OpTypePointer Input %int',
      '%n = OpConstant %int 2000  %A = OpTypeArray %int %n  %inPointer = OpTypePointer Input %A',
    )
    .replace('OpLoad %int', 'OpLoad %A');
  expect(planPipelines(Buffer.from(text))).toMatchObject([
    { failure: 'an input or output has more than 1024 components' },
  ]);
});

describe('what may not reach a driver', () => {
  it.for([
    ['an invalid module', INVALID_TEXT, /^not valid for Vulkan: line 10: /],
    [
      "OpenGL's origin",
      ADDS_ZERO.replace('OriginUpperLeft', 'OriginLowerLeft'),
      /^not valid for Vulkan: .*OriginLowerLeft/,
    ],
    ['a library', NO_FUNCTIONS, /Linkage|no entry point/],
    ['an unknown capability', `OpCapability !9999\n${ADDS_ZERO}`, /cannot show that a driver may take it/],
  ] as const)('%s', ([, text, message]) => expect(() => plansOf(text)).toThrow(message));
});

describe.runIf(hasTool('glslangValidator') && hasTool('spirv-val'))('the made-up stages', () => {
  it.for(Object.keys(STAGES) as (keyof typeof STAGES)[])('are valid around %s', (stage) => {
    const [{ neighbours }] = plansOf(compiledStage(stage));
    expect(neighbours.length).toBeGreaterThan(0);
    for (const { words } of neighbours)
      expect(runTool('spirv-val', ['--target-env', 'vulkan1.3', '-'], writeBinary(words))).toMatchObject({
        status: 0,
        stderr: '',
      });
  });

  it('come with the state that the module implies', () => {
    const stateOf = (stage: keyof typeof STAGES) => plansOf(compiledStage(stage))[0].graphics!;
    const text = (channels: readonly object[]) => channels.map((channel) => Object.values(channel).join(' '));
    expect(text(stateOf('vert').attributes)).toEqual([
      ...['0 float 32 3', '1 int 32 3', '2 float 32 2', '3 float 32 2', '4 float 64 2', '5 float 64 1'],
    ]);
    expect(text(stateOf('frag').colours)).toEqual(['0 float 16 4', '2 uint 32 4']);
    expect(stateOf('geom').topology).toBe('lines with adjacency');
    expect([stateOf('tesc'), stateOf('tese')].map(({ patchVertices }) => patchVertices)).toEqual([3, 4]);
  });
});

it("combines entry points' figures, and leaves out one that any of them lacks", () => {
  const a = { vgprs: 16, occupancy: 16, instructions: 10, sgprs: 8 };
  expect(combineGpuMetrics([a, { vgprs: 64, occupancy: 8, instructions: 5 }])).toEqual({
    vgprs: 64,
    occupancy: 8,
    instructions: 15,
  });
  expect([combineGpuMetrics([a, {}]), combineGpuMetrics([])]).toEqual([{}, {}]);
});
