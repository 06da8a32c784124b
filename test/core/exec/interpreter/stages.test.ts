import { describe, expect, it } from 'vitest';
import { run, verifyBehaviour } from '../../../../src/core';
import { shader } from '../../../support/passes';

const decorations = ['int', 'float', 'v4float']
  .map((type, location) => `OpDecorate %in_${type} Location ${location}  OpDecorate %out_${type} Location ${location}`)
  .join('\n');
const fragment = (main: string) => shader({ decorations, main: `%x = OpLoad %float %in_float  ${main}` });

describe('stages', () => {
  it('take derivatives across a quad', () => {
    const values = [1, 2, 4, 8].map((value, invocation) => ({
      at: 'location 1 component 0',
      invocation,
      type: 'f32' as const,
      value,
    }));
    const slopes = (op: string) =>
      run(fragment(`%d = ${op} %float %x  OpStore %out_float %d  OpReturn`), { values }).outputs.map(
        ({ value }) => value,
      );
    expect(['OpDPdx', 'OpDPdy', 'OpFwidth'].map(slopes)).toEqual([
      [1, 1, 4, 4],
      [3, 6, 3, 6],
      [4, 7, 7, 10],
    ]);
  });

  it('drop the outputs of a discarded fragment, and count the discard as an effect', () => {
    const [killed, kept] = ['OpKill', 'OpReturn'].map((end) => fragment(`OpStore %out_float %x  ${end}`));
    expect(run(killed)).toMatchObject({ outputs: [], effects: [{ name: 'Discard' }] });
    expect(verifyBehaviour(killed, fragment('OpKill'), { inputs: 2 }).verdict).toBe('same');
    expect(verifyBehaviour(killed, kept)).toMatchObject({ difference: { kind: 'effect', a: { value: 'Discard' } } });
  });

  it('log each emitted vertex with the outputs that it had', () => {
    const source = fragment(
      'OpStore %out_float %float_1  OpEmitVertex  OpStore %out_int %int_2  OpEmitVertex  OpEndPrimitive  OpReturn',
    )
      .replace('OpCapability Shader', 'OpCapability Geometry')
      .replace('Fragment', 'Geometry')
      .replace('OriginUpperLeft', 'InputPoints');
    expect(run(source).effects).toMatchObject([
      { name: 'EmitVertex', operands: [{ at: 'location 1 component 0', value: 1 }] },
      { name: 'EmitVertex', operands: [{ at: 'location 0 component 0', value: 2 }] },
      { name: 'EndPrimitive' },
    ]);
  });

  it('log a traced ray, and fill its payload', () => {
    const rays = (limit: string) =>
      shader({
        header: 'OpCapability RayTracingKHR',
        decorations: `${decorations}  OpDecorate %scene DescriptorSet 0  OpDecorate %scene Binding 0`,
        globals: `%v3 = OpTypeVector %float 3  %up = OpConstantComposite %v3 %float_0 %float_1 %float_0
          %Scene = OpTypeAccelerationStructureKHR  %p_Scene = OpTypePointer UniformConstant %Scene
          %scene = OpVariable %p_Scene UniformConstant  %p_payload = OpTypePointer RayPayloadKHR %float
          %payload = OpVariable %p_payload RayPayloadKHR`,
        main: `%s = OpLoad %Scene %scene
          OpTraceRayKHR %s %uint_0 %uint_1 %uint_0 %uint_0 %uint_0 %up %float_0 %up ${limit} %payload
          %hit = OpLoad %float %payload  OpStore %out_float %hit  OpReturn`,
      });
    expect(run(rays('%float_2'))).toMatchObject({
      effects: [{ name: 'TraceRay' }],
      outputs: [{ value: expect.any(Number) as number }],
    });
    expect(verifyBehaviour(rays('%float_2'), rays('%float_3'))).toMatchObject({
      difference: { at: 'operand 9', effect: 0 },
    });
  });
});
