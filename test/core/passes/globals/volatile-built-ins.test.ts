import { describe, expect, it } from 'vitest';
import { disassemble, optimize } from '../../../../src/core';

function spread(
  model: string,
  builtIn: string,
  { memoryModel = 'GLSL450', env = 'spv1.5', after = [] as string[] } = {},
) {
  const source = `
    OpCapability Shader
    OpCapability RayTracingKHR
    OpCapability GroupNonUniform
    ${memoryModel === 'Vulkan' ? 'OpCapability VulkanMemoryModel' : ''}
    OpExtension "SPV_KHR_ray_tracing"
    OpMemoryModel Logical ${memoryModel}
    OpEntryPoint ${model} %main "main" %v
    ${model === 'Fragment' ? 'OpExecutionMode %main OriginUpperLeft' : ''}
    OpDecorate %v BuiltIn ${builtIn}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %type = ${builtIn === 'HelperInvocation' ? 'OpTypeBool' : 'OpTypeInt 32 0'}
    %pointer = OpTypePointer Input %type
    %v = OpVariable %pointer Input
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %x = OpLoad %type %v
    OpReturn
    OpFunctionEnd`;
  const flags = ['--redundancy-elimination', '--spread-volatile-semantics', ...after, `--target-env=${env}`];
  const text = disassemble(optimize(source, [...flags, '--validate-after-all']).binary);
  return { text, marked: [...text.matchAll(/(Op\w+) .* Volatile/g)].map(([, opcode]) => opcode) };
}

describe('spread-volatile-semantics', () => {
  it.each([
    ['RayGenerationKHR', 'SubgroupSize', {}, ['OpDecorate']],
    ['RayGenerationKHR', 'SubgroupSize', { memoryModel: 'Vulkan' }, ['OpLoad']],
    ['AnyHitKHR', 'SubgroupSize', {}, []],
    ['Fragment', 'HelperInvocation', { env: 'spv1.6' }, ['OpDecorate']],
    ['Fragment', 'HelperInvocation', {}, []],
  ])('in %s, on %s with %o, marks %o', (model, builtIn, options, marked) => {
    expect(spread(model, builtIn, options).marked).toEqual(marked);
  });

  it('binds the passes that follow', () => {
    expect(spread('MissKHR', 'SubgroupSize', { after: ['-O'] }).text).toContain('OpLoad');
  });
});
