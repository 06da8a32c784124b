import { describe, expect, it } from 'vitest';
import { disassemble, optimize } from '../../../../src/core';
import { spirvValComplaint } from '../../../support/spirv-val';
import { bound, branches, fetch, onHlsl, resourceShader } from '../legalize/support';

/** The result must be valid. `bindings` has the named variables from binding 9 on. */
function split(flags: string, source: string, env = 'spv1.3') {
  const { binary, warnings } = optimize(source, [...flags.split(' '), `--target-env=${env}`, '--validate-after-all']);
  const text = disassemble(binary);
  expect(spirvValComplaint(new Uint32Array(new Uint8Array(binary).buffer), env), text).toBeUndefined();
  const named = [...text.matchAll(/OpName (%\w+) "(.*)"/g)].map(
    ([, id, name]) => [name, Number(new RegExp(`OpDecorate ${id} Binding (\\d+)`).exec(text)?.[1])] as const,
  );
  return { text, warnings, bindings: Object.fromEntries(named.filter(([, binding]) => binding >= 9)) };
}

describe('descriptor-scalar-replacement', () => {
  const materials = (main: string, listed = '') =>
    resourceShader({
      interface: listed,
      debug: 'OpName %m "m"\nOpMemberName %Material 0 "layers"',
      decorations: bound('%m', 10),
      globals: `
        %Material = OpTypeStruct %image3 %image
        %Material2 = OpTypeArray %Material %uint_2
        %to_materials = OpTypePointer UniformConstant %Material2
        %m = OpVariable %to_materials UniformConstant`,
      main: `${main}\n${fetch('%x')}`,
    });
  const chain = (indices: string) => `%at = OpAccessChain %to_image %m ${indices}\n%x = OpLoad %image %at`;

  it.each([
    ['--descriptor-scalar-replacement', { 'm[1].layers[2]': 16 }],
    ['--descriptor-array-scalar-replacement', { 'm[1]': 14 }],
    ['--descriptor-composite-scalar-replacement', { 'm[1].layers': 14 }],
  ])("gives spirv-opt's names and bindings with %s", (flag, bindings) => {
    expect(split(flag, materials(chain('%int_1 %int_0 %int_2'))).bindings).toEqual(bindings);
  });

  it('follows a load of the whole', () => {
    const source = materials('%all = OpLoad %Material2 %m\n%x = OpCompositeExtract %image %all 1 1');
    expect(split('--descriptor-scalar-replacement', source).bindings).toEqual({ 'm[1].1': 17 });
  });

  it('declares the unused parts of a listed variable too', () => {
    const { bindings } = split(
      '--descriptor-composite-scalar-replacement',
      materials(chain('%int_0 %int_1'), '%m'),
      'spv1.4',
    );
    expect(bindings).toEqual({ 'm[0].layers': 10, 'm[0].1': 13, 'm[1].layers': 14, 'm[1].1': 17 });
  });

  it('warns of what is indexed at run time', () => {
    const { bindings, warnings } = split('--descriptor-scalar-replacement', materials(chain('%int_1 %int_0 %i')));
    expect(bindings).toEqual({ 'm[1].layers': 14 });
    expect(warnings).toEqual([
      expect.stringContaining('m[1].layers keeps its one binding, because it is indexed at run time'),
    ]);
  });

  it('splits arrays of buffers but no buffer, and pairs their counters', () => {
    const source = resourceShader({
      header: 'OpExtension "SPV_GOOGLE_hlsl_functionality1"',
      debug: 'OpName %lists "lists"\nOpName %counters "counters"',
      decorations: `${bound('%lists', 10)}\n${bound('%counters', 20)}\nOpDecorateId %lists CounterBuffer %counters`,
      globals: `
        %Buffer2 = OpTypeArray %Buffer %uint_2
        %to_buffers = OpTypePointer StorageBuffer %Buffer2
        %lists = OpVariable %to_buffers StorageBuffer
        %counters = OpVariable %to_buffers StorageBuffer`,
      main: ['lists', 'counters']
        .map((name) => `%in_${name} = OpAccessChain %to_word %${name} %int_1 %int_0 %i\nOpStore %in_${name} %i`)
        .join('\n'),
    });
    const { bindings, text } = split('--descriptor-scalar-replacement', source);
    expect(bindings).toEqual({ 'lists[1]': 11, 'counters[1]': 21 });
    expect(text).toMatch(/OpDecorateId %lists_1_ \w*CounterBuffer\w* %counters_1_/);
  });
});

describe('split-combined-image-sampler', () => {
  const FLAG = '--split-combined-image-sampler';
  const sampling = (main: string, parts = {}) =>
    resourceShader({
      debug: 'OpName %c "c"',
      decorations: bound('%c', 10),
      globals: `
        %combined = OpTypeSampledImage %image
        %combined3 = OpTypeArray %combined %uint_3
        %to_combined = OpTypePointer UniformConstant %combined
        %to_combined3 = OpTypePointer UniformConstant %combined3
        %local_combined = OpTypePointer Function %combined
        %c = OpVariable %to_combined3 UniformConstant
        %fn = OpTypeFunction %v4float %to_combined %float %combined`,
      variables: '%v = OpVariable %local_combined Function',
      main: `%at = OpAccessChain %to_combined %c %i\n%x = OpLoad %combined %at\n${main}`,
      ...parts,
    });

  it('splits variables and parameters, and combines in the block that samples', () => {
    const functions = `
      %f = OpFunction %v4float None %fn
      %pointer = OpFunctionParameter %to_combined
      %u = OpFunctionParameter %float
      %value = OpFunctionParameter %combined
      %l = OpLabel
      %loaded = OpLoad %combined %pointer
      %alone = OpImage %image %loaded
      ${fetch('%alone')}
      %sample = OpImageSampleImplicitLod %v4float %value %u
      OpReturnValue %sample
      OpFunctionEnd`;
    const main = `%r = OpFunctionCall %v4float %f %at %float_1 %x\n${branches('%s = OpImageSampleExplicitLod %v4float %x %float_1 Lod %float_0')}`;
    const { bindings, text } = split(FLAG, sampling(main, { functions }));
    expect(bindings).toEqual({ c_image: 10, c_sampler: 10 });
    expect([/OpFunctionParameter/g, /OpSampledImage/g].map((op) => text.match(op)?.length)).toEqual([5, 2]);
  });

  it('declines one that is stored', () => {
    const result = onHlsl(FLAG, sampling('OpStore %v %x'));
    expect([result.changed, result.remarks]).toEqual([false, ['combined-sampler-escapes']]);
  });
});
